include(CMakeFindDependencyMacro)
find_dependency(cdpkit)
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
