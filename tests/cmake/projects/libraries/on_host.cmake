# Each library holds one crew: in its runtime source, or with CDP_HEADER_ONLY in its own.
file(GLOB_RECURSE objects "${FOLDER}/build/*.cu.o")
set(names "")
foreach(object IN LISTS objects)
  file(STRINGS "${object}" crew REGEX run_crew LIMIT_COUNT 1)
  if(crew)
    cmake_path(GET object STEM name)
    list(APPEND names "${name}")
  endif()
endforeach()
list(SORT names)
if(
  NOT
    names
      STREQUAL
      "part;runtime_of_from_first_shared;runtime_of_from_second_static;runtime_of_from_static"
)
  fail("The crew should be compiled once for each library, but is in: ${names}")
endif()
