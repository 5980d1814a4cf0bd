#pragma once

#include <cdp/detail/program/streams.cuh>

namespace cdp {

/// The stream of `team::with_stream`. Give it wherever a `cudaStream_t` goes. Each such use counts
/// as one launch, and first waits if too many are pending, so the launch pool cannot overflow.
class paced_stream {
 public:
  /// Counts one launch, and may wait.
  __device__ operator cudaStream_t() const {
    detail::use_stream(*detail::in_shared(pass_));
    return nullptr;
  }

 private:
  friend class team;

  __device__ explicit paced_stream(detail::program_pass* pass) : pass_(pass) {}

  detail::program_pass* pass_;
};

}  // namespace cdp
