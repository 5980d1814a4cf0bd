// The kernels that run the waves of code that is compiled at run time. Exactly one of the sources
// that are linked into a module includes this; see docs/modules.md.
#pragma once

#include <cdp/device.cuh>
// After the checks of the one above.
#include <cdp/detail/program/module_facts.cuh>
#include <cdp/detail/scheduler/crew.cuh>

#if defined(__CUDACC_RTC__)
extern "C" {
__device__ cdp::detail::module_facts cdp_module_facts;

/// No host code names the crew, so this keeps it.
__device__ void (*cdp_module_crew)(cdp::detail::run_state*) = cdp::detail::run_crew<>;
}
#endif
