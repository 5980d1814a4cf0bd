# Brings <cdp/version.hpp> into line with the project's version. That header is in the repository,
# because builds without CMake, and NVRTC, read the headers as they stand.
block()
  set(header "${PROJECT_SOURCE_DIR}/kernels/include/cdp/version.hpp")
  file(READ "${header}" old)
  string(REGEX REPLACE "(_STRING \")[0-9.]+" "\\1${PROJECT_VERSION}" new "${old}")
  foreach(part IN ITEMS MAJOR MINOR PATCH)
    string(REGEX REPLACE "(_${part} )[0-9]+" "\\1${PROJECT_VERSION_${part}}" new "${new}")
  endforeach()
  if(NOT new STREQUAL old)
    file(WRITE "${header}" "${new}")
  endif()
endblock()
