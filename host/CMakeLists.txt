add_library(cdp_memory INTERFACE)
add_library(cdp::memory ALIAS cdp_memory)
target_include_directories(cdp_memory INTERFACE include)
target_link_libraries(cdp_memory INTERFACE cdp_headers)
# Plain C++ gets no CUDA runtime from its language, and must get the same one as CUDA code does.
string(TOLOWER "${CMAKE_CUDA_RUNTIME_LIBRARY}" runtime_library)
if(runtime_library STREQUAL "shared")
  target_link_libraries(cdp_memory INTERFACE CUDA::cudart)
else()
  target_link_libraries(cdp_memory INTERFACE CUDA::cudart_static)
endif()

add_library(cdp_cdp INTERFACE)
add_library(cdp::cdp ALIAS cdp_cdp)
target_link_libraries(cdp_cdp INTERFACE cdp::runtime cdp::memory)
target_compile_options(cdp_cdp INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda>")

# Catch2 is looked up only for a target that links this, so no other user needs it.
add_library(cdp_testing INTERFACE)
add_library(cdp::testing ALIAS cdp_testing)
target_link_libraries(cdp_testing INTERFACE cdp::cdp Catch2::Catch2WithMain)
