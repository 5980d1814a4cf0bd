# Dynamic parallelism on this machine's GPUs.
# It stands alone: cmake -B build --toolchain local.cmake
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")

# Not `native`: with no GPU, that builds for nvcc's default architecture, and fails only when run.
get_property(local_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT local_in_try_compile)
  execute_process(
    COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE local_gpus
    RESULT_VARIABLE local_status
    ERROR_QUIET
    TIMEOUT 30
  )
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" local_gpus "${local_gpus}")
  if(NOT local_status EQUAL 0 OR NOT local_gpus)
    message(
      FATAL_ERROR
      "local.cmake builds for this machine's GPUs, and nvidia-smi lists none. Name the GPUs that "
      "will run the program, for example:\n  -DCMAKE_CUDA_ARCHITECTURES=90"
    )
  endif()
  list(TRANSFORM local_gpus REPLACE "\\." "")
  list(REMOVE_DUPLICATES local_gpus)
  set(CMAKE_CUDA_ARCHITECTURES "${local_gpus}" CACHE STRING "GPUs to build for")
endif()
