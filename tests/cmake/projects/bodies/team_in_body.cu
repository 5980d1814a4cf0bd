// Must not compile.
#include <cdp/team.cuh>

__device__ void nest(cdp::team team) {
#if defined(CAPTURES)
  team.for_each(1, [=](std::size_t /*i*/) { team.fail(1); });
#else
  team.for_each(1, [](cdp::team inner, std::size_t /*i*/) { inner.fail(1); });
#endif
}
