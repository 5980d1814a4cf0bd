#pragma once

#include "../common/cases.hpp"
#include "cg/system.cuh"
#include "sssp/piles.cuh"

namespace bench {

/// `host-loop`, `batched` and `graph`.
std::vector<variant> cg_baselines(const cg::system& in, cudaStream_t stream);

variant sssp_host_loop(const sssp::job& given, cudaStream_t stream);

}  // namespace bench
