// The kernels that the host launches for `executor::run`: wave 0.
#pragma once

#include <cdp/detail/body.cuh>

namespace cdp::detail {

constexpr unsigned root_threads = 128;

/// One item for each thread, with no loop, so that it needs no more registers than the body.
template <class Body>
__global__ void __launch_bounds__(root_threads)
    run_root(run_state* run, u64 begin, u64 end, const Body body) {
  check_body<Body>();
  const u64 item = begin + u64{blockIdx.x} * root_threads + threadIdx.x;
  if (item < end) call_body(body, {run}, item);
}

template <class Step>
__global__ void run_root_step(run_state* run, const Step step) {
  check_body<once<Step>>();
  call_body(once<Step>{step}, {run}, 0);
}

}  // namespace cdp::detail
