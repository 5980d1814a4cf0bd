# _cdp_define_targets(<cudadevrt> <include directory>...)
#
# Usage requirements carry all that a correct build needs, so it holds even where the deferred pass
# cannot follow a link. The targets are imported, so that a user can export a library that links
# them without exporting them too, and global, so that the pass can see them.
include_guard(GLOBAL)

function(_cdp_define_targets cudadevrt)
  # CMake device-links whatever links a static library that is marked separable. This one is empty.
  # It cannot be cudadevrt: nvlink stops if that comes before the first object that needs it.
  set(empty "${CMAKE_BINARY_DIR}/CMakeFiles/cdpkit/device_link${CMAKE_STATIC_LIBRARY_SUFFIX}")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "!<arch>\n" NEWLINE_STYLE LF)
  add_library(cdp::detail::device_link STATIC IMPORTED GLOBAL)
  set_target_properties(
    cdp::detail::device_link
    PROPERTIES
      IMPORTED_LOCATION "${empty}"
      IMPORTED_LINK_INTERFACE_LANGUAGES CUDA
      CUDA_SEPARABLE_COMPILATION ON
  )

  # For the host link alone, which "resolved" means to CMake. The CUDA language, which the library
  # above brings, puts cudadevrt at the end of both link lines.
  add_library(cdp::detail::cudadevrt STATIC IMPORTED GLOBAL)
  set_target_properties(
    cdp::detail::cudadevrt
    PROPERTIES IMPORTED_LOCATION "${cudadevrt}" CUDA_RESOLVE_DEVICE_SYMBOLS ON
  )

  foreach(
    name
    IN
    ITEMS runtime memory cdp testing detail::last_options
  )
    add_library(cdp::${name} INTERFACE IMPORTED GLOBAL)
  endforeach()

  set(nvcc "$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>")
  target_link_libraries(cdp::runtime INTERFACE cdp::detail::device_link)
  target_compile_options(cdp::runtime INTERFACE "$<${nvcc}:-rdc=true>")

  if(NOT WIN32)
    # Every program and shared library has its own cudadevrt, under the same symbols. If they are
    # exported, the dynamic linker sends all those copies' registrations to one of them, and the
    # others' kernels fail to launch with "invalid resource handle".
    set(
      hidden
      "$<DEVICE_LINK:-fvisibility=hidden>"
      "$<HOST_LINK:LINKER:--exclude-libs=libcudadevrt.a>"
    )
    target_link_options(cdp::runtime INTERFACE ${hidden})

    # The pass links this last, so that it overrides -flto from anywhere. Each CUDA object holds its
    # device code under the same local assembler label, and host LTO would merge them. It is not
    # under -Xcompiler, because nvcc puts the options that it merely forwards after those.
    target_compile_options(cdp::detail::last_options INTERFACE "$<${nvcc}:-fno-lto>")
    target_link_options(cdp::detail::last_options INTERFACE ${hidden} "$<DEVICE_LINK:-fno-lto>")
  endif()

  # nvcc hides its warnings in system headers, also those about the user's own bodies.
  set_target_properties(
    cdp::runtime
    cdp::memory
    PROPERTIES SYSTEM OFF INTERFACE_INCLUDE_DIRECTORIES "${ARGN}"
  )
  # CMake refuses a feature of a language that is enabled in another directory alone.
  target_compile_features(
    cdp::memory
    INTERFACE
      "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>"
      "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>"
  )
  # Plain C++ gets no CUDA runtime from its language, and must get the same one as CUDA code does.
  set(chosen "$<UPPER_CASE:$<GENEX_EVAL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>>")
  set(kind "$<IF:$<BOOL:${chosen}>,${chosen},${CMAKE_CUDA_RUNTIME_LIBRARY_DEFAULT}>")
  target_link_libraries(
    cdp::memory
    INTERFACE "$<IF:$<STREQUAL:${kind},SHARED>,CUDA::cudart,CUDA::cudart_static>" ${CMAKE_DL_LIBS}
  )

  target_link_libraries(cdp::cdp INTERFACE cdp::runtime cdp::memory)
  target_compile_options(cdp::cdp INTERFACE "$<${nvcc}:--extended-lambda>")

  # The pass links Catch2 from each consumer's own directory, where it may have been found.
  target_link_libraries(
    cdp::testing
    INTERFACE cdp::cdp "$<TARGET_NAME_IF_EXISTS:Catch2::Catch2WithMain>"
  )
endfunction()
