# Defines cdp::runtime. A target that links it is compiled separably, device-linked with cudadevrt,
# and refused if it has no physical architecture.
#
# No usage requirement can set a consumer's properties, so this takes two mechanisms:
# - CMake device-links whatever links a static library marked separable, and cudadevrt is one here.
# - A pass at the end of the top directory sets and checks the properties of the consumers.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/enforce.cmake")

find_library(
  CDP_CUDADEVRT_LIBRARY
  cudadevrt
  HINTS "${CUDAToolkit_LIBRARY_DIR}" ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}
  NO_DEFAULT_PATH
)
mark_as_advanced(CDP_CUDADEVRT_LIBRARY)
if(NOT CDP_CUDADEVRT_LIBRARY)
  message(
    FATAL_ERROR
    "cdpkit: the CUDA Toolkit in ${CUDAToolkit_LIBRARY_DIR} has no cudadevrt, which launches from "
    "the device need. Install the toolkit's static runtime, or set CDP_CUDADEVRT_LIBRARY."
  )
endif()

add_library(cdp_cudadevrt STATIC IMPORTED GLOBAL)
set_target_properties(
  cdp_cudadevrt
  PROPERTIES
    IMPORTED_LOCATION "${CDP_CUDADEVRT_LIBRARY}"
    IMPORTED_LINK_INTERFACE_LANGUAGES CUDA
    CUDA_SEPARABLE_COMPILATION ON
)

add_library(cdp_runtime INTERFACE)
add_library(cdp::runtime ALIAS cdp_runtime)
target_link_libraries(cdp_runtime INTERFACE cdp_cudadevrt)

# Every program and shared library has its own cudadevrt, under the same symbols. If they are
# exported, the dynamic linker sends all those copies' registrations to one of them, and the others'
# kernels fail to launch with "invalid resource handle".
if(NOT WIN32)
  target_link_options(
    cdp_runtime
    INTERFACE
      "$<DEVICE_LINK:-fvisibility=hidden>"
      "$<HOST_LINK:LINKER:--exclude-libs=libcudadevrt.a>"
  )
endif()

set_property(GLOBAL PROPERTY _CDP_NATIVE_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cdp_enforce "${CMAKE_SOURCE_DIR}")
