// Tasks that take a cdp::block: their places, barriers, collectives and shared memory.
#include <cdp/trace.cuh>

#include "handles.cuh"

using cdp::error_kind;

namespace {

/// x -> a * x + b. Applying one after another does not commute.
struct line {
  count_t a;
  unsigned b;
  unsigned length;

  __host__ __device__ static line of(std::size_t i) {
    return {support::random_bits(1, i) | 1, static_cast<unsigned>(i), 1};
  }
  __host__ __device__ line operator+(const line& next) const {
    return {a * next.a, static_cast<unsigned>(b * next.a + next.b), length + next.length};
  }
  [[nodiscard]] __host__ __device__ count_t digest() const {
    return a + (count_t{b} << 20) + length;
  }
};

struct scan_lines {
  count_t* out;
  __device__ void operator()(cdp::block block) const {
    const std::size_t i = block.index.x * block.size + block.rank;
    line total{};
    const line through = block.scan(line::of(i), plus(), total);
    out[i] = through.digest() + 3 * total.digest() +
             5 * block.reduce(line::of(i), plus()).digest() +
             block.scan(static_cast<short>(2), plus());
  }
};

template <unsigned Threads>
void require_scans(cdp::executor& gpu, start way) {
  constexpr std::size_t tasks = 3;
  const device_array<count_t> out(tasks * Threads);
  start_tasks<Threads>(gpu, way, tasks, scan_lines{out.data()});
  gpu.wait();
  std::vector<count_t> expected(tasks * Threads);
  for (std::size_t first = 0; first < expected.size(); first += Threads) {
    line through{1, 0, 0};
    for (std::size_t i = 0; i < Threads; ++i) {
      through = through + line::of(first + i);
      expected[first + i] = through.digest() + 2 * (i + 1);
    }
    for (std::size_t i = 0; i < Threads; ++i) expected[first + i] += 8 * through.digest();
  }
  out.require_equals(expected);
}

struct mark_cells {
  unsigned* marks;
  cdp::extent cells;
  __device__ void operator()(cdp::block block) const {
    const std::size_t x = block.index.x * 8 + block.thread.x;
    const std::size_t y = block.index.y * 4 + block.thread.y;
    const std::size_t z = block.index.z * 2 + block.thread.z;
    if (x >= cells.x || y >= cells.y || z >= cells.z) return;
    const bool is_ranked = block.rank == (block.thread.z * 4 + block.thread.y) * 8 + block.thread.x;
    atomicAdd(&marks[(z * cells.y + y) * cells.x + x], is_ranked ? 1 : 100);
  }
};

/// In each round, a fifth of the threads return. The rest count themselves.
struct thin_out {
  unsigned* sums;
  __device__ void operator()(cdp::block block) const {
    auto* counts = block.shared<unsigned>(5);
    if (block.rank < 5) counts[block.rank] = 0;
    block.sync();
    for (unsigned round = 0; round < 4; ++round) {
      if ((block.rank + block.index.x) % 5 == round) return;
      atomicAdd(&counts[round], 1U);
      block.sync();
      atomicAdd(&sums[block.index.x], counts[round]);
    }
  }
};

template <unsigned Threads>
void require_thinning(cdp::executor& gpu, start way) {
  const std::size_t tasks = sized(40000, 600, 19);
  const device_array<unsigned> sums(tasks);
  start_tasks<Threads>(gpu, way, tasks, thin_out{sums.data()}, 5 * sizeof(unsigned));
  gpu.wait();
  std::vector<unsigned> expected(tasks);
  for (std::size_t task = 0; task < tasks; ++task) {
    for (unsigned round = 0; round < 4; ++round) {
      unsigned left = 0;
      for (unsigned rank = 0; rank < Threads; ++rank) left += (rank + task) % 5 > round ? 1 : 0;
      expected[task] += left * left;
    }
  }
  sums.require_equals(expected);
}

template <unsigned Threads>
void require_own_shared(cdp::executor& gpu, start way, std::size_t tasks, unsigned words) {
  CAPTURE(Threads, tasks, words);
  const device_array<unsigned> found(tasks);
  start_tasks<Threads>(gpu, way, tasks, keep_own_words<false>{found.data(), words},
                       words * sizeof(unsigned));
  gpu.wait();
  found.require_all(words);
}

/// The most that are sure to have the registers for over 48 KiB.
constexpr unsigned most_threads = CUDART_VERSION >= 13000 ? 1024 : 512;

/// Has `__shared__` memory beside the block's.
struct keep_static_words : keep_own_words<false> {
  __device__ void operator()(cdp::block block) const {
    __shared__ volatile unsigned held[most_threads];
    held[block.rank] = block.rank;
    keep_own_words<false>::operator()(block);
    const unsigned other = most_threads - 1 - block.rank;
    if (held[other] != other) atomicAdd(found, 1U);
  }
};

/// A node's task sums its threads, and forks its children, which have other sizes.
struct split_tasks {
  unsigned* marks;
  unsigned first;
  unsigned nodes;
  __device__ void operator()(cdp::context ctx, cdp::block block) const {
    const auto node = static_cast<unsigned>(first + block.index.x);
    const unsigned threads = block.reduce(1U, plus());
    if (block.rank != node % block.size) return;
    atomicAdd(&marks[node], threads == block.size ? 1 : 100);
    if (2 * node + 1 >= nodes) return;
    const split_tasks children{marks, 2 * node + 1, nodes};
    if (node % 3 == 0) ctx.spawn_blocks<32>(2, children);
    if (node % 3 == 1) ctx.then_blocks<96>(2, children);
    if (node % 3 == 2) ctx.spawn_blocks<256>(2, children);
  }
};

enum class mistake : std::uint8_t { overdraws, leaves, reads_input };

struct make_mistake {
  mistake kind;
  int* line;
  unsigned* after;

  __device__ void operator()(cdp::context ctx, cdp::block block) const {
    if (block.index.x != 2) return;
    if (kind == mistake::overdraws) {
      (void)block.shared<char>(1);
      atomicExch(line, __LINE__ + 1);
      (void)block.shared<double>(2);
    } else if (kind == mistake::leaves) {
      if (block.rank == 7) return;
      atomicExch(line, __LINE__ + 1);
      (void)block.reduce(1, plus());
    } else {
      if (block.rank < 32) (void)note_line{line}(ctx).input<int>();
      (void)block.scan(1, plus());
    }
    atomicAdd(after, 1U);
  }
};

}  // namespace

TEST_CASE_METHOD(with_children, "a block's collectives keep the order of its threads") {
  const start way = each_start();
  CAPTURE(way);
  require_scans<32>(gpu, way);
  require_scans<96>(gpu, way);
  require_scans<1024>(gpu, way);
}

TEST_CASE_METHOD(with_children, "tiles cover an extent with ragged edges, once") {
  const start way = each_start();
  const cdp::extent cells =
      GENERATE(cdp::extent{1, 1, 1}, cdp::extent{17, 9, 5}, cdp::extent{3, 0, 3},
               cdp::extent{sized(301, 40, 9), sized(203, 30, 1), 7});
  CAPTURE(way, cells.x, cells.y, cells.z);
  const device_array<unsigned> marks(cells.count() + 1);
  const cdp::extent tiles{(cells.x + 7) / 8, (cells.y + 3) / 4, (cells.z + 1) / 2};
  start_tasks<8, 4, 2>(gpu, way, tiles, mark_cells{marks.data(), cells});
  gpu.wait();
  std::vector<unsigned> expected(cells.count(), 1);
  expected.push_back(0);
  marks.require_equals(expected);
  CHECK(gpu.statistics().items == (way == start::root ? 0 : tiles.count()));
}

TEST_CASE_METHOD(with_children, "tasks of one real block share no barrier and no memory") {
  const start way = each_start();
  CAPTURE(way);
  for (const std::size_t tasks : {std::size_t{11}, sized(100003, 3001, 61)}) {
    require_own_shared<32>(gpu, way, tasks, is_simulated ? 37 : 256);
    require_own_shared<96>(gpu, way, tasks / 3, is_simulated ? 101 : 2048);
  }
}

TEST_CASE_METHOD(with_children, "a block's threads may return before the others' barriers") {
  const start way = each_start();
  CAPTURE(way);
  require_thinning<32>(gpu, way);
  require_thinning<96>(gpu, way);
}

TEST_CASE_METHOD(with_children, "a block may have all the shared memory that the GPU allows") {
  const start way = each_start();
  CAPTURE(way);
  int most = 0;
  cdp::check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  require_own_shared<96>(gpu, way, sized(300, 4, 1), (most - 240) / 4);
  require_own_shared<32>(gpu, way, sized(900, 12, 5), 15000);
  require_own_shared<most_threads>(gpu, way, sized(300, 4, 1), 15000);

  const device_array<unsigned> found(1);
  const cdp::error refused = error_of([&] {
    start_tasks<96>(gpu, way, 1, keep_own_words<false>{found.data(), 1}, most - 239);
    gpu.wait();
  });
  CHECK_THAT(refused, cdp::testing::is_fault(error_kind::bad_shape)
                          .saying("may have " + std::to_string(most - 240)));
  found.require_all(0);
}

TEST_CASE_METHOD(with_children, "a body's __shared__ variables count against the GPU's most",
                 "[real-gpu]") {
  const start way = each_start();
  CAPTURE(way);
  int most = 0;
  cdp::check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  const unsigned room = most - 48 - (2 + 4) * most_threads;
  const device_array<unsigned> found(3);
  const auto ask_for = [&](unsigned bytes) {
    start_tasks<most_threads>(gpu, way, 3, keep_static_words{{found.data(), bytes / 4}}, bytes);
    gpu.wait();
  };
  ask_for(room);
  CHECK_THAT(
      error_of([&] { ask_for(room + 1); }),
      cdp::testing::is_fault(error_kind::bad_shape).saying("may have " + std::to_string(room)));
  found.require_all(room / 4);
}

TEST_CASE_METHOD(with_children, "a child's __shared__ variables may not take it past 48 KiB",
                 "[real-gpu][api-error]") {
  const start way = each_start();
  CAPTURE(way);
  constexpr unsigned bytes = (48 << 10) - 48 - 2 * most_threads;
  const device_array<unsigned> found(3);
  start_tasks<most_threads>(gpu, way, 3, keep_static_words{{found.data(), bytes / 4}}, bytes);
  if (way == start::root) {
    gpu.wait();
    found.require_all(bytes / 4);
  } else {
    require_fault(gpu, error_kind::bad_shape,
                  std::to_string(4 * most_threads) + " bytes of __shared__ variables");
    found.require_all(0);
  }
}

TEST_CASE_METHOD(in_both_modes, "tasks of several sizes fork and join each other") {
  const unsigned nodes = sized(1 << 14, 1 << 9, 1 << 6) - 1;
  const device_array<unsigned> marks(nodes);
  gpu.run_blocks<256>(1, split_tasks{marks.data(), 0, nodes});
  gpu.wait();
  marks.require_all(1);
}

TEST_CASE_METHOD(with_gpu, "the crew runs block tasks beside loops, with no launch and no child") {
  start_children(false);
  ration_blocks(is_simulated ? GENERATE(1, 6) : 1, 1);
  const bool in_program = GENERATE(false, true);
  const device_array<unsigned> found(13);
  const device_array<unsigned> marks(77);
  const auto step = [body = keep_own_words<false>{found.data(), 50},
                     each = queued_mark<>{marks.data()}] __device__(cdp::context ctx) {
    ctx.spawn(77, each);
    ctx.spawn_blocks<96>(3, body, 200);
    ctx.spawn_blocks<32>(13, body, 200);
  };
  if (in_program) {
    gpu.run_program([step, body = keep_own_words<false>{found.data(), 50}]
                    __device__(cdp::team team) {
                      team.run(step);
                      team.for_each_block<32>(13, body, 200);
                    });
  } else {
    gpu.run(step);
  }
  gpu.wait();
  std::vector<unsigned> expected(13, in_program ? 100 : 50);
  for (int i = 0; i < 3; ++i) expected[i] += 50;
  found.require_equals(expected);
  marks.require_all(1);
  CHECK(gpu.statistics().launches == 0);
}

TEST_CASE_METHOD(with_children, "a block's wrong call is a fault that ends its task") {
  const start way = each_start();
  const mistake kind = GENERATE(mistake::overdraws, mistake::leaves, mistake::reads_input);
  const bool is_warp = GENERATE(false, true);
  CAPTURE(way, kind, is_warp);
  const device_array<int> line(1);
  const device_array<unsigned> after(1);
  const make_mistake body{kind, line.data(), after.data()};
  is_warp ? start_tasks<32>(gpu, way, 11, body, 20) : start_tasks<96>(gpu, way, 11, body, 20);
  const cdp::error fault =
      kind == mistake::overdraws
          ? require_fault(gpu, error_kind::bad_argument,
                          "asked for 24 bytes of shared memory, and its call stated 20")
      : kind == mistake::leaves ? require_fault(gpu, error_kind::bad_argument, "some have returned")
                                : require_fault(gpu, error_kind::wrong_input, "no input");
  line.require_all(fault.line());
  after.require_all(0);
}

TEST_CASE_METHOD(gpu_required, "a trace counts block tasks, and names their body") {
  const start way = each_start();
  const std::size_t tasks = GENERATE(std::size_t{11}, sized(200000, 20000, 70));
  CAPTURE(way, tasks);
  start_children(true);
  cdp::executor_options options = fitted();
  options.trace = true;
  cdp::executor gpu(options);
  const device_array<unsigned> found(tasks);
  start_tasks<32>(gpu, way, tasks, keep_own_words<false>{found.data(), 4}, 16);
  const cdp::trace recorded = cdp::take_trace(gpu);
  gpu.wait();
  found.require_all(4);
  const cdp::trace_child& last = recorded.waves.back().children.at(0);
  CHECK(last.items == tasks);
  CHECK_THAT(recorded.sites.at(last.site).body,
             Catch::Matchers::ContainsSubstring("keep_own_words"));
}
