#include <algorithm>
#include <cdp/memory.hpp>
#include <limits>

#include "cases.hpp"

namespace bench {
namespace {

constexpr int usual_runs = 15;
constexpr int slow_runs = 3;
constexpr float slow_ms = 50;

class stopwatch {
 public:
  stopwatch() {
    cdp::check(cudaEventCreate(&start_));
    cdp::check(cudaEventCreate(&stop_));
  }
  stopwatch(const stopwatch&) = delete;
  stopwatch& operator=(const stopwatch&) = delete;
  ~stopwatch() {
    cudaEventDestroy(start_);
    cudaEventDestroy(stop_);
  }

  /// From an idle GPU, so that the host's time to submit the work counts too.
  float time(const std::function<void()>& work, cudaStream_t stream) {
    cdp::check(cudaDeviceSynchronize());
    cdp::check(cudaEventRecord(start_, stream));
    work();
    cdp::check(cudaEventRecord(stop_, stream));
    cdp::check(cudaEventSynchronize(stop_));
    cdp::check(cudaGetLastError());
    float ms = 0;
    cdp::check(cudaEventElapsedTime(&ms, start_, stop_));
    return ms;
  }

 private:
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

}  // namespace

measurement measure(const prepared_case& subject, const variant& way, cudaStream_t stream) {
  stopwatch watch;
  measurement best{std::numeric_limits<double>::infinity(), false, ""};
  bool all_verified = true;
  for (const setting& each : way.settings) {
    if (!each.prepare()) continue;
    const auto run_once = [&] {
      subject.poison();
      const float ms = watch.time(each.run, stream);
      all_verified = (way.verify ? way.verify() : subject.verify()) && all_verified;
      return ms;
    };
    run_once();
    std::vector<float> times{run_once()};
    const std::size_t runs = times[0] > slow_ms ? slow_runs : usual_runs;
    while (times.size() < runs) times.push_back(run_once());
    std::sort(times.begin(), times.end());
    if (times[runs / 2] < best.ms) best = {times[runs / 2], true, each.label};
  }
  best.verified = best.verified && all_verified;
  if (way.counts) best.counts = way.counts();
  return best;
}

}  // namespace bench
