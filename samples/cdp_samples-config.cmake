# For a sample that is built as a project of its own: adds cdpkit and the samples' support library.
if(NOT TARGET cdp_sample_support)
  set(_cdp_wants_sample_support TRUE)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/.." "${CMAKE_BINARY_DIR}/cdpkit")
endif()
