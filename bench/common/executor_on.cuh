#pragma once

#include <cdp/cdp.cuh>
#include <memory>

namespace bench {

/// Default options, but for the stream that the stopwatch watches.
inline std::shared_ptr<cdp::executor> executor_on(cudaStream_t stream) {
  cdp::executor_options options;
  options.stream = stream;
  return std::make_shared<cdp::executor>(options);
}

}  // namespace bench
