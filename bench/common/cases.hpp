#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace cdp {
class executor;
}

namespace bench {

/// One way to run a variant: a threshold, or a grid size.
struct setting {
  std::string label;
  std::function<void()> run;  ///< Timed. Its work goes on the case's stream.
  std::function<bool()> prepare = [] { return true; };  ///< Not timed. False if it cannot be run.
};

/// Of a variant's last run.
struct work_counts {
  std::uint64_t tree_tasks = 0;
  std::uint64_t workspace_bytes = 0;
};

/// Its time is that of its fastest setting.
struct variant {
  std::string name;
  std::vector<setting> settings;
  /// That slows all dynamic parallelism, so such variants run last.
  bool grows_launch_pool = false;
  /// In place of the case's own, for a floor that does simpler work.
  std::function<bool()> verify = nullptr;
  std::function<work_counts()> counts = nullptr;
};

/// A case with its input in place. Its functions keep that input alive.
struct prepared_case {
  std::function<void()> poison;
  std::function<bool()> verify;
  std::vector<variant> variants;
  /// That of the first variant, if the case is also to be measured with tracing on.
  std::shared_ptr<cdp::executor> traceable = nullptr;
};

/// The first variant, with tracing on. It changes the executor for good, so it goes after that.
variant traced_variant(const prepared_case& subject);

struct bench_case {
  std::string name;
  std::function<prepared_case(cudaStream_t)> prepare;
};

std::vector<bench_case> loop_cases();
std::vector<bench_case> reduce_cases();
std::vector<bench_case> heavy_cases();
std::vector<bench_case> row_cases();
std::vector<bench_case> scan_cases();
std::vector<bench_case> stage_cases();
std::vector<bench_case> bfs_cases();
std::vector<bench_case> gallery_cases();
std::vector<bench_case> pipeline_cases();
std::vector<bench_case> program_cases();
std::vector<bench_case> counting_cases();
std::vector<bench_case> block_cases();
std::vector<bench_case> job_cases();
std::vector<bench_case> tree_cases();
std::vector<bench_case> cost_cases();
std::vector<bench_case> sweep_cases();
std::vector<bench_case> pinning_cases();
std::vector<bench_case> read_cases();

struct measurement {
  double ms;
  bool verified;
  std::string setting;
  work_counts counts = {};
};

/// Warms up, then takes the median of timed runs, with the output poisoned before each and
/// verified after it.
measurement measure(const prepared_case& subject, const variant& way, cudaStream_t stream);

}  // namespace bench
