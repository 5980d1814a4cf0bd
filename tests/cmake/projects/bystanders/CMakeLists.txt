# Targets and settings that cdpkit must leave alone.
cmake_minimum_required(VERSION 3.25)
project(bystanders LANGUAGES CXX CUDA)

get_directory_property(cache_before CACHE_VARIABLES)
foreach(name IN LISTS cache_before)
  set(before/${name} "$CACHE{${name}}")
endforeach()
add_subdirectory("${CDPKIT}" cdpkit)

add_library(unlinked STATIC ${SOURCES}/bystander.cu)
add_library(switched_off STATIC ${SOURCES}/bystander.cu)
target_link_libraries(
  switched_off
  PRIVATE "$<$<BOOL:OFF>:cdp::cdp>" "$<$<CONFIG:Other>:cdp::cdp>" "$<INSTALL_INTERFACE:cdp::cdp>"
)
add_library(memory_alone STATIC ${SOURCES}/bystander.cu)
target_link_libraries(memory_alone PRIVATE cdp::memory)
set(bystanders unlinked switched_off memory_alone)
set_target_properties(${bystanders} PROPERTIES CUDA_ARCHITECTURES 80-virtual)

add_library(solver STATIC ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)
add_executable(app ${SOURCES}/main.cpp ${SOURCES}/bystander.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE solver)

function(require_equal what actual expected)
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "${what} should be '${expected}', not '${actual}'.")
  endif()
endfunction()

function(check_nothing_changed)
  foreach(name IN LISTS cache_before)
    require_equal(${name} "$CACHE{${name}}" "${before/${name}}")
  endforeach()
  require_equal(CMAKE_PROJECT_VERSION "${CMAKE_PROJECT_VERSION}" "")
  foreach(target IN LISTS bystanders)
    foreach(property IN ITEMS CUDA_SEPARABLE_COMPILATION CUDA_RESOLVE_DEVICE_SYMBOLS)
      get_property(value TARGET ${target} PROPERTY ${property})
      require_equal("${property} of ${target}" "${value}" "")
    endforeach()
  endforeach()
  get_target_property(separable solver CUDA_SEPARABLE_COMPILATION)
  require_equal("CUDA_SEPARABLE_COMPILATION of solver" "${separable}" ON)
  get_target_property(architectures solver CUDA_ARCHITECTURES)
  require_equal("CUDA_ARCHITECTURES of solver" "${architectures}" "${CMAKE_CUDA_ARCHITECTURES}")
endfunction()

# Twice, to come after cdpkit's own pass.
cmake_language(DEFER CALL cmake_language DEFER CALL check_nothing_changed)
