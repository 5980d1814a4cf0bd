# cdp::cdp by the route that ROUTE names.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)

if(ROUTE STREQUAL "subdirectory")
  add_subdirectory("${CDPKIT}" cdpkit)
elseif(ROUTE STREQUAL "package")
  add_subdirectory(finds)
  find_package(cdpkit 0.1 REQUIRED)
elseif(ROUTE STREQUAL "git")
  include(FetchContent)
  FetchContent_Declare(cdpkit GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(cdpkit)
endif()

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/staged.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE cdp::cdp)
