# The ways to get cdpkit.

_cdp_add_case("the README's example" readme)
_cdp_add_case("by add_subdirectory" consumer OPTIONS -DROUTE=subdirectory LINKED app:a)
_cdp_add_case("by find_package, from a moved prefix" consumer PREPARE install_cdpkit OPTIONS -DROUTE=package LINKED app:a)
_cdp_add_case(
  "the package makes the same checks" consumer
  PREPARE install_cdpkit OPTIONS -DROUTE=package FOR 90-virtual
  REFUSED "'app' has CUDA_ARCHITECTURES .90-virtual., which names no physical"
)
foreach(format IN ITEMS tar.gz deb)
  _cdp_add_case(
    "by find_package, from CPack's ${format}" consumer
    PREPARE pack_cdpkit OPTIONS -DROUTE=package -DFORMAT=${format} LINKED app:a
  )
endforeach()

find_program(git git NO_CACHE)
if(NOT git)
  set(lacks_git "git is not installed")
endif()
_cdp_add_case(
  "by FetchContent, from a git URL" consumer
  SKIP "${lacks_git}" PREPARE commit_cdpkit OPTIONS -DROUTE=git LINKED app:a
)
_cdp_add_case("by plain nvcc" plain_nvcc)

_cdp_add_case("a user's installed static library" solver_consumer PREPARE install_solver LINKED app:a)
_cdp_add_case(
  "refuses an installed library that does not cover its consumer" solver_consumer
  PREPARE install_solver OPTIONS -DSOLVER_FOR=90 FOR 80
  REFUSED "'app' is device-linked for sm_80, but its static library 'solver::solver' is built only for .90."
)

_cdp_add_case(
  "a sample's folder, copied out" empty
  PREPARE copy_sample LINE "set_target_properties(cdp-quicksort PROPERTIES OUTPUT_NAME app)"
)
