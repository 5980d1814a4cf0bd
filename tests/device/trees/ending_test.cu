// What ends a tree early: a stop, a fault, a full workspace or a cancel.
#include "binary.cuh"

using cdp::error_kind;

namespace {

/// Each task forks `width` more, for ever.
template <bool Joins>
struct endless;

template <>
struct endless<false> {
  unsigned width;
  __device__ int operator()(cdp::branch<endless> tree) const {
    for (unsigned i = 0; i < width; ++i) tree.fork(*this);
    return 0;
  }
};

template <>
struct endless<true> {
  unsigned width;
  __device__ int operator()(cdp::branch<endless> tree) const {
    for (unsigned i = 0; i < width; ++i) tree.fork(*this);
    return 0;
  }
  [[nodiscard]] __device__ int join(int own, cdp::results<int> /*children*/) const {
    return own + static_cast<int>(width);
  }
};

/// An op with a state, which differs from tree to tree.
struct add_modulo {
  count_t modulus;
  __device__ count_t operator()(count_t a, count_t b) const { return (a + b) % modulus; }
};

struct start_and_read {
  count_t* counts;
  count_t* copies;
  int* line;
  unsigned trees;
  std::uint8_t height;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    // One tree in three would never end, but for its stop.
    const binary root = i % 3 == 1 ? binary{line, 60, event::stops} : binary{line, height};
    ctx.explore(root, add_modulo{i % 3 == 1 ? ~count_t{0} : 1000 + i}, 5, counts + i);
    if (i != 0) return;
    ctx.then(trees, [from = counts, to = copies](std::size_t k) { to[k] = from[k]; });
  }
};

struct explore_binary {
  binary root;
  count_t* found;

  __device__ void operator()(cdp::team team) const { *found = team.explore(root, add_up(), 0); }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "a stop ends its own tree alone, and a continuation sees all") {
  const auto trees = static_cast<unsigned>(GENERATE(std::size_t{2}, sized(3000, 90, 7)));
  const auto height = static_cast<std::uint8_t>(sized(13, 10, 7));
  const device_array<count_t> counts(trees);
  const device_array<count_t> copies(trees);
  gpu.run(trees, start_and_read{counts.data(), copies.data(), nullptr, trees, height});
  gpu.wait();
  const std::vector<count_t> found = copies.read();
  for (unsigned i = 0; i < trees; ++i) {
    CAPTURE(i);
    if (i % 3 == 1) REQUIRE(found[i] > 5);
    if (i % 3 != 1) REQUIRE(found[i] == (5 + (1U << height)) % (1000 + i));
  }
}

TEST_CASE_METHOD(with_children, "a task's fault ends an endless tree, and names the task's line") {
  const event kind = GENERATE(event::fails, event::reads_input);
  const bool in_program = GENERATE(false, true);
  const device_array<int> line(1);
  const device_array<count_t> found(1);
  const binary root{line.data(), 60, kind};
  in_program ? gpu.run_program(explore_binary{root, found.data()})
             : gpu.explore(root, add_up(), 0, found.data());
  const cdp::error fault = kind == event::fails
                               ? require_fault(gpu, error_kind::user_failure, "code 42")
                               : require_fault(gpu, error_kind::wrong_input, "no input");
  line.require_all(fault.line());
  if (in_program) found.require_all(0);
  require_tree<2>(gpu, {growth::random, 4, 5});
}

TEST_CASE_METHOD(gpu_required, "an endless recursion fills the workspace, and names its call") {
  cdp::executor gpu = executor_with(sized(256, 8, 1) * mebibyte / (is_simulated ? 4 : 1));
  const unsigned width = GENERATE(2, 300);
  const device_array<int> found(1);
  const cdp::source_location where{"endless.cu", 17};
  if (GENERATE(false, true)) {
    gpu.explore(endless<false>{width}, add_up(), 0, found.data(), where);
  } else {
    gpu.recurse(endless<true>{width}, found.data(), where);
  }
  const cdp::error fault = require_fault(gpu, error_kind::workspace_full, "its recursion ends");
  CHECK(std::string(fault.file()) == where.file);
  CHECK(fault.line() == where.line);
  require_tree<2>(gpu, {growth::random, 4, 5});
}

TEST_CASE_METHOD(with_children, "a cancel ends an endless tree") {
  const device_array<count_t> found(1);
  const device_array<int> unused(1);
  const int way = GENERATE(0, 1, 2);
  if (way == 0) gpu.explore(binary{nullptr, 60}, add_up(), 0, found.data());
  if (way == 1) gpu.run_program(explore_binary{{nullptr, 60}, found.data()});
  if (way == 2) gpu.explore(endless<false>{1}, add_up(), 0, unused.data());
  CHECK(!gpu.wait_for(std::chrono::milliseconds(is_simulated ? 150 : 20)));
  gpu.cancel();
  require_fault(gpu, error_kind::cancelled, "explore at");
}

TEST_CASE_METHOD(gpu_required, "a program's tree may outlast the deadline for a child",
                 "[real-gpu]") {
  cdp::executor_options options;
  options.child_deadline = std::chrono::milliseconds(sized(200, 5000));
  cdp::executor gpu(options);
  const device_array<count_t> found(1);
  gpu.run_program(explore_binary{{nullptr, 60}, found.data()});
  CHECK(!gpu.wait_for(std::chrono::milliseconds(600)));
  gpu.cancel();
  require_fault(gpu, error_kind::cancelled, "explore at");
}
