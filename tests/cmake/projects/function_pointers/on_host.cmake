file(READ "${FOLDER}/build/compile_commands.json" commands)
if(
  NOT commands MATCHES "direct[.]cu"
  OR commands MATCHES "(split-compile|EVERY_WAVE)[^\n]*direct[.]cu"
)
  message(
    FATAL_ERROR
    "direct.cu makes no indirect call, so it must be compiled with no remedy for one."
  )
endif()
