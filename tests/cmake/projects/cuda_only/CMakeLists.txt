# A project with no C++ language.
cmake_minimum_required(VERSION 3.25)
project(cuda_only LANGUAGES CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

set_source_files_properties(${SOURCES}/main.cpp PROPERTIES LANGUAGE CUDA)
add_executable(app ${SOURCES}/main.cpp ${SOURCES}/staged.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE cdp::cdp)
