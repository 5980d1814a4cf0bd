#pragma once

#include <cdp/cdp.cuh>
#include <cdp/trace.cuh>

#include "support/program/sample.hpp"

namespace support {

/// `options`, as `--strict` and `--trace` change them.
inline cdp::executor_options options_for(const sample& sample, cdp::executor_options options = {}) {
  options.strict = sample.strict();
  options.trace = sample.traces();
  options.trace_events = sample.trace_events();
  return options;
}

/// Waits for the run of an executor with those options. Its trace is kept even if it faults.
inline void wait(sample& sample, cdp::executor& gpu) {
  if (sample.traces()) sample.keep_trace(cdp::take_trace(gpu));
  gpu.wait();
}

/// Calls `run(gpu)`, which waits. If the workspace was too small, this starts again with twice as
/// much, so `run` must reset whatever it changes.
template <class Run>
cdp::executor run_until_it_fits(cdp::executor_options options, const Run& run) {
  for (;; options.workspace_bytes *= 2) {
    cdp::executor gpu(options);
    try {
      run(gpu);
      return gpu;
    } catch (const cdp::error& error) {
      if (error.kind() != cdp::error_kind::workspace_full) throw;
    }
  }
}

/// The same for a sample's main run, which `start(gpu)` starts. It reports the statistics.
template <class Start>
cdp::executor run(sample& sample, const Start& start, const cdp::executor_options& options = {}) {
  cdp::executor done = run_until_it_fits(options_for(sample, options), [&](cdp::executor& gpu) {
    start(gpu);
    wait(sample, gpu);
  });
  const cdp::run_statistics statistics = done.statistics();
  sample.report("waves", statistics.waves);
  sample.report("resident_waves", statistics.resident_waves);
  sample.report("launches", statistics.launches);
  sample.report("items", statistics.items);
  sample.report("tree_tasks", statistics.tree_tasks);
  sample.report("runtime_copies", statistics.runtime_copies);
  sample.report("kernel_copies", statistics.kernel_copies);
  sample.report("peak_workspace_bytes", statistics.peak_workspace_bytes);
  return done;
}

/// The same for a run whose output goes in `memory`, which grows until that fits. The peak that it
/// reports includes that output.
template <class Start>
cdp::executor run_into(cdp::arena& memory, sample& sample, const Start& start) {
  for (;; memory.grow(std::max(memory.missing_bytes(), memory.size_bytes()))) {
    try {
      cdp::executor done = run(sample, [&](cdp::executor& gpu) {
        memory.reset();
        start(gpu);
      });
      sample.report("peak_workspace_bytes",
                    done.statistics().peak_workspace_bytes + memory.used_bytes());
      sample.report("arena_bytes", memory.used_bytes());
      return done;
    } catch (const cdp::error& error) {
      if (error.kind() != cdp::error_kind::arena_full) throw;
    }
  }
}

}  // namespace support
