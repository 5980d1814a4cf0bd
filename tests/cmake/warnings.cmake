# Projects that are legal, and probably not what was meant.

set(default "'solver' is built for sm_[0-9]+, the default that CMake took from nvcc")
_cdp_add_case("warns of the default architecture" solver FRESH FOR unset WARNS "${default}" ONLY configure)
_cdp_add_case(
  "warns of architectures that are set too late" solver
  FRESH FOR unset LINE "set(CMAKE_CUDA_ARCHITECTURES 90)" WARNS "${default}" ONLY configure
)
_cdp_add_case(
  "accepts the default architecture as a variable" solver
  FRESH FOR unset LINE [[set(CMAKE_CUDA_ARCHITECTURES $CACHE{CMAKE_CUDA_ARCHITECTURES})]] ONLY configure
)
_cdp_add_case("accepts the default architecture as an option" solver FRESH FOR 75 ONLY configure)
_cdp_add_case(
  "accepts the default architecture from CUDAARCHS" solver
  FRESH FOR unset ENVIRONMENT CUDAARCHS=75 ONLY configure
)

# The variable stands in for an H100.
set(hopper "set(CMAKE_CUDA_ARCHITECTURES_NATIVE 90-real)")
_cdp_add_case(
  "warns of code that the local GPU cannot run" program
  FOR 80-real LINE "${hopper}" ONLY configure
  WARNS "'app' is built for .80-real., which this machine's GPU, sm_90, cannot run"
)
_cdp_add_case("accepts PTX for the local GPU" program FOR 80 LINE "${hopper}" ONLY configure)

_cdp_add_case(
  "warns where a fault depends on the generator" undecided
  LINE "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 90-virtual)" ONLY configure
  WARNS "'app' has CUDA_ARCHITECTURES .90-virtual.*only a warning"
)
