# Links through an alias, interface targets, expressions and a cycle, all before cdpkit is added.
cmake_minimum_required(VERSION 3.25)
project(indirect LANGUAGES CXX CUDA)

add_library(settings INTERFACE)
add_library(my::settings ALIAS settings)
target_link_libraries(settings INTERFACE "$<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:cdp::runtime>>")

add_library(first STATIC ${SOURCES}/a.cu)
add_library(second STATIC ${SOURCES}/b.cu)
target_link_libraries(first PRIVATE "$<IF:$<CONFIG:Other>,m,my::settings>" second)
target_link_libraries(
  second
  PRIVATE "$<GENEX_EVAL:$<TARGET_PROPERTY:settings,INTERFACE_LINK_LIBRARIES>>" first
)
add_subdirectory(program)

add_subdirectory("${CDPKIT}" cdpkit)
