// The executor and the crew, compiled once for all the simulated tests.
#define CDP_DETAIL_IS_RUNTIME

#include <cuda_on_cpu.hpp>
// After the above, which stands in for nvcc.
#include <cdp/detail/executor/run_calls.cuh>
