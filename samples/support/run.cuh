#pragma once

#include <cdp/cdp.cuh>

#include "support/sample.hpp"

namespace support {

/// Calls `start(gpu)` and waits. If the workspace was too small, this starts again with twice as
/// much, so `start` must reset whatever a run changes.
///
/// What the run allocated lives as long as the executor that is returned.
template <class Start>
cdp::executor run_until_it_fits(cdp::executor_options options, const Start& start) {
  for (;; options.workspace_bytes *= 2) {
    cdp::executor gpu(options);
    try {
      start(gpu);
      gpu.wait();
      return gpu;
    } catch (const cdp::error& error) {
      if (error.kind() != cdp::error_kind::workspace_full) throw;
    }
  }
}

/// The same for a sample's main run: it obeys `--strict`, and reports its statistics.
template <class Start>
cdp::executor run(sample& sample, const Start& start, cdp::executor_options options = {}) {
  options.strict = sample.strict();
  cdp::executor gpu = run_until_it_fits(options, start);
  const cdp::run_statistics statistics = gpu.statistics();
  sample.report("waves", statistics.waves);
  sample.report("launches", statistics.launches);
  sample.report("peak_workspace_bytes", statistics.peak_workspace_bytes);
  return gpu;
}

}  // namespace support
