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
_cdp_add_case(
  "warns of the local GPU with a remedy that a package cannot override" after_torch
  FOR 90 OPTIONS -DTORCH_CUDA_ARCH_LIST=8.0 LINE "${hopper}" ONLY configure
  WARNS "'app' is built for .80-real.*find_package\\(Torch\\) overrides.*CUDA_ARCHITECTURES .80-real;90"
)
_cdp_add_case("accepts PTX for the local GPU" program FOR 80 LINE "${hopper}" ONLY configure)

_cdp_add_case(
  "warns where a fault depends on the generator" undecided
  LINE "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 90-virtual)" ONLY configure
  WARNS "'app' has CUDA_ARCHITECTURES .90-virtual.*only a warning"
)

_cdp_add_case(
  "warns of a device call into a shared library" shared_call
  FOR 90 OPTIONS -DKIND=SHARED -DAPP=caller
  WARNS "'app' calls the __device__ function 'twice', .*shared library 'maths'.*make 'maths' STATIC"
  BUILD_FAILS "Undefined reference to .*twice"
)
_cdp_add_case("accepts a device call into a static library" shared_call OPTIONS -DKIND=STATIC -DAPP=caller ONLY configure)
_cdp_add_case(
  "accepts device functions of a shared library that are not called" shared_call
  OPTIONS -DKIND=SHARED -DAPP=bystander ONLY build
)
