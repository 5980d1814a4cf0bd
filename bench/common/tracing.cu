#include <cdp/trace.cuh>

#include "cases.hpp"

namespace bench {

variant traced_variant(const prepared_case& subject) {
  const std::shared_ptr<cdp::executor> gpu = subject.traceable;
  const auto turn_on = [gpu] {
    cdp::executor_options options;
    options.stream = gpu->stream();
    options.trace = true;
    *gpu = cdp::executor(options);
    return true;
  };
  const auto verify = [gpu, is_right = subject.verify] {
    const cdp::trace trace = cdp::take_trace(*gpu);
    return is_right() && trace.dropped == 0 && totals_of(trace).items == gpu->statistics().items;
  };
  return {"traced", {{"", subject.variants.front().settings.front().run, turn_on}}, false, verify};
}

}  // namespace bench
