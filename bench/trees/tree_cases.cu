// Recursion, beside waves, a kernel written by hand, and the CPU.
#include "../common/executor_on.cuh"
#include "../common/poison.hpp"
#include "support/program/device_data.hpp"
#include "tree_tasks.cuh"

namespace bench {
namespace {

/// The rows that a task of `tree/queens-16-cut` fills by itself.
constexpr int serial_rows = 9;

/// Each variant's count must be the CPU's.
class tree_case {
 public:
  /// `on_cpu(cut_off)` counts with one of `cut_offs`.
  tree_case(cudaStream_t stream, const std::function<std::uint64_t(int)>& on_cpu,
            const std::vector<int>& cut_offs)
      : stream_(stream), on_cpu_(on_cpu), cut_offs_(cut_offs), expected_(on_cpu(cut_offs.back())) {}

  [[nodiscard]] std::uint64_t* out() const { return found_->data(); }

  /// `start(gpu, out)` starts a run.
  template <class Start>
  [[nodiscard]] variant on(const std::shared_ptr<cdp::executor>& gpu, const std::string& name,
                           const Start& start) const {
    variant made{name, {{"", [gpu, start, to = out()] { start(*gpu, to); }}}};
    made.verify = [gpu, is_right = checker()] {
      gpu->wait();
      return is_right();
    };
    made.counts = [gpu] {
      const cdp::run_statistics run = gpu->statistics();
      return work_counts{run.tree_tasks, run.peak_workspace_bytes};
    };
    return made;
  }

  [[nodiscard]] variant on_cpu() const {
    const auto found = std::make_shared<std::uint64_t>();
    variant made{"cpu", {}};
    for (const int cut_off : cut_offs_) {
      made.settings.push_back({"tasks to depth " + std::to_string(cut_off),
                               [found, cut_off, count = on_cpu_] { *found = count(cut_off); }});
    }
    made.verify = [found, expected = expected_] { return std::exchange(*found, 0) == expected; };
    return made;
  }

  template <class Start>
  [[nodiscard]] prepared_case with(const Start& start, std::vector<variant> others) const {
    if (!has_openmp() && others.back().name == "cpu") others.pop_back();
    others.insert(others.begin(), on(executor_on(stream_), "cdpkit", start));
    return {[found = found_] { poison(*found); }, checker(), others};
  }

  template <class Task>
  [[nodiscard]] prepared_case exploring(const Task& root,
                                        const std::vector<variant>& others) const {
    return with(
        [root](cdp::executor& gpu, std::uint64_t* to) { gpu.explore(root, add_counts(), 0, to); },
        others);
  }

 private:
  [[nodiscard]] std::function<bool()> checker() const {
    return
        [found = found_, expected = expected_] { return support::to_host(*found)[0] == expected; };
  }

  cudaStream_t stream_;
  std::function<std::uint64_t(int)> on_cpu_;
  std::vector<int> cut_offs_;
  std::uint64_t expected_;
  std::shared_ptr<cdp::device_buffer<std::uint64_t>> found_ =
      std::make_shared<cdp::device_buffer<std::uint64_t>>(1);
};

prepared_case prepare_fibonacci(cudaStream_t stream, bool joins, int n = fibonacci_of) {
  const tree_case tree(stream, [n](int cut_off) { return fibonacci_on_cpu(n, cut_off); },
                       {0, 6, 8, 10, 12});
  cdp::executor_options options;
  options.stream = stream;
  options.workspace_bytes = std::size_t{8} << 30;
  const std::vector<variant> others{tree.on(std::make_shared<cdp::executor>(options), "waves",
                                            [n](cdp::executor& gpu, std::uint64_t* to) {
                                              gpu.run(1, fibonacci_in_waves{n, to});
                                            }),
                                    tree.on_cpu()};
  if (!joins) return tree.exploring(explored_fibonacci{n}, others);
  return tree.with(
      [n](cdp::executor& gpu, std::uint64_t* to) { gpu.recurse(recursed_fibonacci{n}, to); },
      others);
}

prepared_case prepare_queens(cudaStream_t stream, bool cuts) {
  const tree_case tree(stream, [](int cut_off) { return queens_on_cpu(empty_board, cut_off); },
                       {2, 3});
  const variant by_hand = queens_by_hand(tree.out(), stream);
  return cuts ? tree.exploring(queens_task<serial_rows>{empty_board}, {by_hand})
              : tree.exploring(queens_task<0>{empty_board}, {by_hand, tree.on_cpu()});
}

prepared_case prepare_uneven(cudaStream_t stream) {
  const tree_case tree(stream, [](int cut_off) { return nodes_on_cpu(uneven_root, cut_off); },
                       {9, 12});
  return tree.exploring(uneven_task{uneven_root}, {tree.on_cpu()});
}

}  // namespace

std::vector<bench_case> tree_cases() {
  std::vector<bench_case> cases{
      {"tree/fib-explore", [](cudaStream_t stream) { return prepare_fibonacci(stream, false); }},
      {"tree/fib-recurse", [](cudaStream_t stream) { return prepare_fibonacci(stream, true); }},
      {"tree/queens-16", [](cudaStream_t stream) { return prepare_queens(stream, false); }},
      {"tree/queens-16-cut", [](cudaStream_t stream) { return prepare_queens(stream, true); }},
      {"tree/uneven", prepare_uneven}};
  for (int n = 4; n < fibonacci_of; n += 4) {
    cases.push_back({"choice/tree-" + std::to_string(n),
                     [n](cudaStream_t stream) { return prepare_fibonacci(stream, true, n); }});
  }
  return cases;
}

}  // namespace bench
