// A stand-in for the device's cudaDeviceSynchronize(), which CUDA 12 removed. It needs only the
// CMake target cdp::runtime: no executor, and no context.
#pragma once

#include <cdp/detail/base/requirements.hpp>
// After the checks of the one above.
#include <cdp/detail/verbs/stream_wait.cuh>

/// The deadline of a `cdp::synchronize` that is given none.
#if !defined(CDP_SYNCHRONIZE_SECONDS)
#define CDP_SYNCHRONIZE_SECONDS 10
#endif

namespace cdp {

/// Waits for all that is in `stream`, descendants included. The caller then sees their writes. The
/// NULL stream is the block's own, and holds what any of its threads has put there so far. Any
/// number of threads may call it, from divergent code.
///
/// CUDA does not promise that a child starts while its parent lives, and no longer moves a waiting
/// parent out of the way; see docs/migrating.md. So after `seconds` it prints why, and traps. It
/// does the same if the calling thread's last launch was refused, and nobody has taken that error.
/// So it returns only `cudaSuccess`.
template <class = void>
static __device__ cudaError_t synchronize(cudaStream_t stream = nullptr,
                                          double seconds = CDP_SYNCHRONIZE_SECONDS,
                                          source_location where = source_location::current()) {
  const cudaError_t earlier = detail::take_last_error();
  if (earlier != cudaSuccess) detail::stop_refused(where, earlier);
  if (!detail::is_ordered(stream)) detail::stop_unordered(where);

  detail::await_streams(stream, seconds, where);
  return cudaSuccess;
}

}  // namespace cdp
