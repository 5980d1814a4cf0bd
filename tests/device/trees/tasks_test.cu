// What a tree's task may do.
#include <cdp/arena.hpp>
#include <cdp/trace.cuh>

#include "binary.cuh"

#if defined(CDP_SIMULATED)
#include <variant>
using std::variant;
#elif CUDART_VERSION >= 12040
#include <cuda/std/variant>
using cuda::std::variant;
#endif

using cdp::error_kind;

namespace {

/// Passes numbers down and up through memory alone: a node is told its size, and answers with its
/// leaves.
struct through_memory {
  unsigned* cell;

  __device__ unsigned* operator()(cdp::branch<through_memory> tree) const {
    const unsigned size = *cell;
    unsigned* parts = size == 1 ? nullptr : tree.allocate<unsigned>(2);
    if (parts == nullptr) return nullptr;
    tree.fork({parts});
    tree.fork({parts + 1});
    parts[0] = size / 3 + (size == 2 ? 1 : 0);
    parts[1] = size - parts[0];
    *cell = 0;
    return parts;
  }

  [[nodiscard]] __device__ unsigned* join(unsigned* parts,
                                          cdp::results<unsigned*> /*children*/) const {
    *cell = parts[0] + parts[1];
    return parts;
  }
};

/// A result of 256 bytes, whose sum depends on the order and the grouping of its terms.
struct alignas(32) floats {
  float sum[64];
};

struct sum_floats {
  unsigned first;
  unsigned count;

  __host__ __device__ static floats leaf(unsigned i) {
    floats made;
    for (unsigned k = 0; k < 64; ++k) {
      made.sum[k] = static_cast<float>(support::random_bits(k, i) >> 40);
    }
    return made;
  }

  __host__ __device__ static floats joined(const floats& a, const floats& b) {
    floats made;
    for (unsigned k = 0; k < 64; ++k) made.sum[k] = a.sum[k] + b.sum[63 - k];
    return made;
  }

  [[nodiscard]] floats on_host() const {
    if (count == 1) return leaf(first);
    return joined(sum_floats{first, count / 2}.on_host(),
                  sum_floats{first + count / 2, count - count / 2}.on_host());
  }

  __device__ floats operator()(cdp::branch<sum_floats> tree) const {
    if (count > 1) {
      tree.fork({first, count / 2});
      tree.fork({first + count / 2, count - count / 2});
    }
    return leaf(first);
  }

  /// It keeps a copy of each result in the run's arena.
  [[nodiscard]] __device__ floats join(cdp::tree_context tree, const floats& /*own*/,
                                       cdp::results<floats> halves) const {
    auto* kept = tree.allocate<floats>(tree.input<cdp::arena_view>(), 1);
    *kept = joined(halves[0], halves[1]);
    return *kept;
  }
};

/// Its child has the address of one of its locals.
struct lends_local {
  const unsigned* lent;
  __device__ int operator()(cdp::branch<lends_local> tree) const {
    const unsigned local = 0;
    if (lent == nullptr) tree.fork({&local});
    return 0;
  }
};

/// Keeps `Words` words for each thread in shared memory, and returns how many stayed its own.
template <unsigned Words>
struct with_shared {
  unsigned first;
  unsigned count;
  unsigned padding[7];  // For the largest window.

  __device__ count_t operator()(cdp::branch<with_shared> tree) const {
    __shared__ volatile unsigned held[Words][cdp::tree_threads];
    for (unsigned i = 0; i < Words; ++i) held[i][threadIdx.x] = first + i;
    if (count > 1) {
      tree.fork({first, count / 2, {}});
      tree.fork({first + count / 2, count - count / 2, {}});
    }
    count_t own = 0;
    for (unsigned i = 0; i < Words; ++i) own += held[i][threadIdx.x] == first + i ? 1 : 0;
    return own;
  }
};

/// Takes scratch in the wave that starts its tree, and reads it in the one after.
struct tree_after_scratch {
  unsigned* sums;
  count_t* leaves;
  unsigned count;

  __device__ void operator()(cdp::context ctx) const {
    ctx.explore(binary{nullptr, 3}, add_up(), 0, leaves);
    auto* held = ctx.scratch<unsigned>(count);
    ctx.fill(held, 7, count);
    ctx.then(count, [held, to = sums](std::size_t i) { to[i] = held[i]; });
  }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "a child sees its parent's writes, and a join its children's") {
  const auto leaves = static_cast<unsigned>(sized(2000000, 20000, 1500));
  const device_array<unsigned> cell(1, leaves);
  const device_array<unsigned*> parts(1);
  gpu.recurse(through_memory{cell.data()}, parts.data());
  gpu.wait();
  cell.require_all(leaves);
  CHECK(gpu.statistics().tree_tasks == 2 * leaves - 1);
}

TEST_CASE_METHOD(in_both_modes, "recurse gives the host's bits for floats, on every run") {
  const sum_floats root{0, static_cast<unsigned>(sized(100000, 3000, 150))};
  const floats expected = root.on_host();
  cdp::arena memory(root.count * (sizeof(floats) + 32));
  for (int run = 0; run < 3; ++run) {
    memory.reset();
    const device_array<float> found(64);
    gpu.with_input(cdp::arena_view(memory)).recurse(root, reinterpret_cast<floats*>(found.data()));
    gpu.wait();
    found.require_equals({std::begin(expected.sum), std::end(expected.sum)});
    CHECK(memory.used_bytes() >= (root.count - 1) * sizeof(floats));
  }
}

TEST_CASE_METHOD(with_gpu, "ten times the tasks take no more workspace", "[real-gpu]") {
  const device_array<count_t> leaves(1);
  const auto height = static_cast<std::uint8_t>(sized(28, 4));
  const auto peak_of = [&](unsigned subtrees) {
    gpu.explore(binary{nullptr, height, event::none, subtrees}, add_up(), 0, leaves.data());
    gpu.wait();
    leaves.require_all(count_t{subtrees} << (height - 1));
    CHECK(gpu.statistics().tree_tasks == (count_t{subtrees} << height) - subtrees + 1);
    return gpu.statistics().peak_workspace_bytes;
  };
  const std::size_t smaller = peak_of(40);  // 10^10 tasks.
  // Only the wider root's own forks may take a little more.
  CHECK(peak_of(400) <= smaller + smaller / 100);
}

TEST_CASE_METHOD(in_both_modes, "a tree's wrong output is a fault, as is in strict mode a local") {
  gpu.explore(binary{nullptr, 1}, add_up(), 0, static_cast<count_t*>(nullptr));
  require_fault(gpu, error_kind::bad_pointer, "the output is a null pointer");
  if (!strict) return;
  const device_array<int> found(1);
  gpu.explore(lends_local{nullptr}, add_up(), 0, found.data());
  require_fault(gpu, error_kind::bad_pointer, "on a thread's stack");
}

TEST_CASE_METHOD(with_gpu, "a tree's task may have 24 KiB of __shared__ variables",
                 "[real-gpu][api-error]") {
  const device_array<count_t> found(1);
  constexpr unsigned most = (24 << 10) / cdp::tree_threads / sizeof(unsigned);
  gpu.explore(with_shared<most>{0, 20000, {}}, add_up(), 0, found.data());
  gpu.wait();
  found.require_all(count_t{most} * 39999);
#if !defined(__CUDACC_DEBUG__)  // There, every tree of the program would get as much.
  gpu.explore(with_shared<2 * most - 8>{0, 1, {}}, add_up(), 0, found.data());
  require_fault(gpu, error_kind::bad_shape, "is promised only 24 KiB");
#endif
}

#if !defined(CDP_SIMULATED)
TEST_CASE_METHOD(with_graphs, "each replay of a graph runs its tree anew") {
  const device_array<count_t> leaves(1);
  const captured graph([&](cudaStream_t capture) {
    gpu.on(capture).explore(binary{nullptr, 16}, add_up(), 3, leaves.data());
  });
  for (int replay = 0; replay < 3; ++replay) {
    graph.replay(stream);
    gpu.wait();
    leaves.require_all(3 + (1 << 16));
  }
}
#endif

TEST_CASE_METHOD(in_both_modes, "a tree leaves the scratch of its wave alone") {
  const auto count = static_cast<unsigned>(sized(1 << 22, 1 << 16, 3000));
  const device_array<unsigned> sums(count);
  const device_array<count_t> leaves(1);
  gpu.run(tree_after_scratch{sums.data(), leaves.data(), count});
  gpu.wait();
  sums.require_all(7);
  leaves.require_all(8);
}

TEST_CASE_METHOD(gpu_required, "a trace shows a tree as one span, with its counts") {
  cdp::executor_options options = fitted();
  options.trace = true;
  cdp::executor gpu(options);
  const device_array<count_t> counts(1);
  gpu.explore(binary{nullptr, 9}, add_up(), 0, counts.data(), {"root.cu", 3});
  const tree_shape shape{growth::full, 2, 4};
  const device_array<census> found(10);
  gpu.with_input(shape).run(5, plant_trees{found.data(), found.data() + 5});
  const cdp::trace recorded = cdp::take_trace(gpu);
  gpu.wait();

  REQUIRE(recorded.waves.size() == 4);
  REQUIRE(recorded.waves[1].children.size() == 1);
  const cdp::trace_child& span = recorded.waves[1].children[0];
  CHECK(span.engine == cdp::trace_engine::tree);
  CHECK(span.calls == 1);
  CHECK(span.items == 1023);
  CHECK(span.duration_ns() > 0);
  const cdp::trace_site& site = recorded.sites.at(span.site);
  CHECK(site.verb + " " + site.file == "explore root.cu");
  CHECK_THAT(site.body, Catch::Matchers::EndsWith("binary"));
  REQUIRE(recorded.waves[3].children.size() == 2);
  for (const cdp::trace_child& child : recorded.waves[3].children) CHECK(child.calls == 5);
  CHECK(cdp::totals_of(recorded).tree_tasks == 1023 + 10 * 31);
}

#if defined(CDP_SIMULATED) || CUDART_VERSION >= 12040
namespace {

struct number;
struct difference;
using term = variant<number, difference>;

struct number {
  int value;
  __device__ int operator()(const cdp::branch<term>& /*tree*/) const { return value; }
  [[nodiscard]] __device__ int join(int /*own*/, cdp::results<int> /*none*/) const { return value; }
};

/// n - (n - 1 - (n - 2 - ...))
struct difference {
  int n;
  __device__ int operator()(cdp::branch<term> tree) const;
  [[nodiscard]] __device__ int join(int /*own*/, cdp::results<int> terms) const {
    return n == 0 ? 0 : terms[0] - terms[1];
  }
};

__device__ int difference::operator()(cdp::branch<term> tree) const {
  tree.fork(number{n});
  tree.fork(n == 1 ? term(number{0}) : term(difference{n - 1}));
  return 0;
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "a task with several shapes is a variant") {
  const device_array<long long> found(1);
  gpu.recurse(term(difference{101}), found.data());
  gpu.wait();
  found.require_all(51);
}
#endif
