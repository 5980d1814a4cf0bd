# Chooses architectures when cdpkit is the top project and the user has named none: those of the
# local GPUs, or else sm_80 and sm_90, with PTX for later GPUs.
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  return()
endif()

block()
  execute_process(
    COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE listing
    RESULT_VARIABLE status
    ERROR_QUIET
    TIMEOUT 30
  )
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${listing}")
  if(status EQUAL 0 AND architectures)
    list(TRANSFORM architectures REPLACE "\\." "")
    list(REMOVE_DUPLICATES architectures)
    message(STATUS "cdpkit: building for the local GPU, ${architectures}")
  else()
    set(architectures 80-real 90)
    message(STATUS "cdpkit: no GPU found; building for the default, ${architectures}")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
endblock()
