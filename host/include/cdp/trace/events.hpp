// What a trace holds. Times are nanoseconds on the GPU's clock, from the start of its first run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cdp {

/// What ran a child. Later releases may add values.
enum class trace_engine : std::uint8_t {
  root,          ///< The kernel that the host launched.
  wide,          ///< Bodies: a grid of their own, or over 8192 items in the crew.
  resident,      ///< Bodies: up to 8192 items in the crew.
  blocks,        ///< Block tasks, in a grid or the crew.
  launch,        ///< A user's kernel.
  stream,        ///< The function of `with_stream` or `run_cub`, and all that it launched.
  reduction,     ///< Reductions, in a grid or the crew.
  kernel_copy,   ///< Copies or fills, in a grid or the crew.
  runtime_copy,  ///< One copy or fill by the device runtime.
  tree,          ///< The trees of one type of task.
  transform,     ///< Transforms, in a grid or the crew.
  scan,          ///< Scans or selects, in a grid or the crew.
};

/// As a trace's file and its summary write it.
inline const char* name_of(trace_engine engine) {
  switch (engine) {
    case trace_engine::root: return "root";
    case trace_engine::wide: return "wide";
    case trace_engine::resident: return "resident";
    case trace_engine::blocks: return "blocks";
    case trace_engine::launch: return "launch";
    case trace_engine::stream: return "stream";
    case trace_engine::reduction: return "reduction";
    case trace_engine::kernel_copy: return "kernel_copy";
    case trace_engine::runtime_copy: return "runtime_copy";
    case trace_engine::tree: return "tree";
    case trace_engine::transform: return "transform";
    case trace_engine::scan: return "scan";
  }
  return "unknown";
}

/// A stretch of time on the GPU's clock.
struct trace_span {
  std::uint64_t start_ns = 0;  ///< From the start of the first run.
  std::uint64_t end_ns = 0;    ///< From the same.

  /// From its start to its end.
  [[nodiscard]] std::uint64_t duration_ns() const { return end_ns - start_ns; }
};

/// Where work came from. A child that ran a whole queue names one of the queue's calls.
struct trace_site {
  std::string verb;  ///< Its name, such as "spawn".
  std::string file;  ///< Of the call.
  int line = 0;      ///< Of the call.
  std::string body;  ///< Its type, or "lambda". Empty for a copy, a fill or a user's kernel.
};

/// One launch by the scheduler, or one job of the crew. It usually runs many calls of a verb.
struct trace_child : trace_span {
  std::size_t site = 0;                      ///< In `trace::sites`.
  trace_engine engine = trace_engine::root;  ///< What ran it.
  bool is_launch = false;   ///< Not so for a root, a runtime copy or what the crew ran.
  std::uint64_t calls = 0;  ///< Of the verb.
  /// Of loops, block tasks, reductions and scans; a user's kernel's blocks; the tasks of trees.
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;  ///< Of copies and fills.
};

/// From the start of its first child to the end of its last.
struct trace_wave : trace_span {
  std::uint64_t run = 0;     ///< Counted from 0.
  std::uint64_t number = 0;  ///< As in `error::wave()`: the root is wave 0.
  std::uint64_t depth = 0;   ///< Forks are one deeper than their callers, and continuations level.
  bool is_continuation = false;   ///< Whether its tasks are continuations, and not forks.
  std::uint64_t warp_copies = 0;  ///< Copies and fills that its tasks made at once, with no child.
  std::vector<trace_child> children;  ///< All that ran in it.

  /// Whether the crew ran all of it, with no launch.
  [[nodiscard]] bool is_resident() const {
    for (const trace_child& child : children) {
      if (child.is_launch || child.engine == trace_engine::runtime_copy) return false;
    }
    return number != 0;
  }
};

/// What `take_trace` returns.
struct trace {
  std::vector<trace_site> sites;       ///< The calls that the children name.
  std::vector<trace_wave> waves;       ///< In the order that they ran.
  std::vector<trace_span> scheduling;  ///< The scheduler's time after each wave or batch.
  /// Children and passes of the scheduler that came after the buffer was full.
  std::uint64_t dropped = 0;
};

/// The sums over a trace of what `run_statistics` counts for one run.
struct trace_totals {
  std::uint64_t runs = 0;            ///< The runs that it holds.
  std::uint64_t waves = 0;           ///< Waves after the roots.
  std::uint64_t resident_waves = 0;  ///< Those of them that the crew ran.
  std::uint64_t launches = 0;        ///< Child grids.
  std::uint64_t runtime_copies = 0;  ///< Copies and fills by the device runtime.
  std::uint64_t kernel_copies = 0;   ///< Copies and fills by cdpkit's own code.
  std::uint64_t items = 0;           ///< Of queued bodies, steps and block tasks.
  std::uint64_t tree_tasks = 0;      ///< Of `explore` and `recurse`.
};

/// Adds up all the runs of a trace.
inline trace_totals totals_of(const trace& recorded) {
  trace_totals totals;
  for (const trace_wave& wave : recorded.waves) {
    ++(wave.number == 0 ? totals.runs : totals.waves);
    totals.kernel_copies += wave.warp_copies;
    if (wave.is_resident()) ++totals.resident_waves;
    for (const trace_child& child : wave.children) {
      const trace_engine engine = child.engine;
      if (child.is_launch) ++totals.launches;
      if (engine == trace_engine::runtime_copy) ++totals.runtime_copies;
      if (engine == trace_engine::kernel_copy) totals.kernel_copies += child.calls;
      if (engine == trace_engine::tree) totals.tree_tasks += child.items;
      if (engine == trace_engine::wide || engine == trace_engine::resident ||
          engine == trace_engine::blocks) {
        totals.items += child.items;
      }
    }
  }
  return totals;
}

}  // namespace cdp
