_cdp_add_catch_tests(host advice_test.cpp doctor_test.cpp error_test.cpp own_process_test.cpp row_overlap_test.cpp signature_test.cpp trace_test.cpp workspace_test.cpp)
target_link_libraries(
  cdp-host-tests
  PRIVATE cdp::memory cdp_doctor_findings nlohmann_json::nlohmann_json
)

# The same tests of cdp::memory run on the real runtime and on a model of it.
set(
  memory_tests
  memory/blame_test.cpp
  memory/buffers_test.cpp
  memory/managed_test.cpp
  memory/memory_info_test.cpp
  memory/pinning_test.cpp
)

_cdp_add_catch_tests(memory ${memory_tests} memory/real_runtime.cu)
target_link_libraries(cdp-memory-tests PRIVATE cdp::memory)
target_link_options(
  cdp-memory-tests
  PRIVATE "LINKER:--wrap=cudaDeviceGetAttribute,--wrap=cudaHostRegister,--wrap=dlopen"
)

_cdp_add_catch_tests(
  model
  ${memory_tests}
  memory/every_call_test.cpp
  memory/naive_test.cpp
  memory/two_gpus_test.cpp
  model/contexts.cpp
  model/machine.cpp
  model/managed.cpp
  model/memory.cpp
  model/streams.cpp
)
# Not by cdp::memory, which would link the real runtime.
target_compile_features(cdp-model-tests PRIVATE cxx_std_17)
target_include_directories(cdp-model-tests PRIVATE ../../host/include ../../kernels/include)
target_include_directories(cdp-model-tests SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_options(cdp-model-tests PRIVATE ${sanitizers} -O0)
target_link_options(
  cdp-model-tests
  PRIVATE ${sanitizers} "LINKER:--wrap=dlopen,--wrap=dlsym,--wrap=uname"
)

foreach(label IN ITEMS memory model)
  target_include_directories(cdp-${label}-tests PRIVATE ../../samples)
  _cdp_add_hidden_tests(${label} alone RUN_SERIAL ON)
  _cdp_add_hidden_tests(${label} environment ENVIRONMENT CDP_SYNC_LAUNCHES=1)
endforeach()
