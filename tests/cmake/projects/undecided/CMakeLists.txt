# Links that depend on the consumer, so that only CMake's generator can decide them.
cmake_minimum_required(VERSION 3.25)
project(undecided LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(settings INTERFACE)
target_link_libraries(settings INTERFACE "$<$<BOOL:$<TARGET_PROPERTY:NESTS>>:cdp::runtime>")

add_library(bystander STATIC ${SOURCES}/bystander.cu)
target_link_libraries(bystander PRIVATE settings)

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/a.cu)
set_target_properties(app PROPERTIES NESTS ON)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE settings)
