cmake_minimum_required(VERSION 3.25)
project(architectures LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(solver STATIC ../raw/bystander.cu)
target_link_libraries(solver PRIVATE cdp::runtime)
add_executable(app ../raw/app.cu)
target_link_libraries(app PRIVATE solver)

set_target_properties(solver PROPERTIES CUDA_ARCHITECTURES ${SOLVER})
set_target_properties(app PROPERTIES CUDA_ARCHITECTURES ${APP})
