// Random programs leave the cells that the sequential program leaves; see random_program.hpp.
#include <cstdio>
#include <deque>
#include <future>
#include <thread>

#include "../fixture.cuh"
#include "random_program.hpp"

namespace {

using namespace random_program;

struct tables {
  const task* tasks;
  const call* calls;
  cell* cells;
  bool has_trees;  // They need a child.

  __device__ void write_cell(std::size_t number) const {
    // Some tasks dawdle, so that one that starts too early overtakes them.
    if (number % 3 == 0) __nanosleep(number % 4 == 0 ? 60000 : 3000);
    atomicAdd(&cells[number], value_of(number, tasks[number], cells));
  }
};

__device__ __noinline__ void visit(cdp::context ctx, std::size_t number);

template <int Variant>
struct body {
  unsigned first;
  unsigned padding[1 + 5 * Variant];
  __device__ void operator()(cdp::context ctx, std::size_t i) const { visit(ctx, first + i); }
};

struct step {
  unsigned number;
  __device__ void operator()(cdp::context ctx) const { visit(ctx, number); }
};

/// A root of one step, which can make direct calls.
struct all_in_turn {
  call root;
  __device__ void operator()(cdp::context ctx) const {
    for (unsigned i = 0; i < root.count; ++i) visit(ctx, root.first + i);
  }
};

struct block_body {
  unsigned first;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    __shared__ std::size_t number;
    if (threadIdx.x == 0) number = first + i;
    __syncthreads();
    if (threadIdx.x == 37) visit(ctx, number);
  }
};

/// Its number goes by way of a collective, and of shared memory or scratch.
struct handle_body {
  unsigned first;
  __device__ void operator()(cdp::context ctx, cdp::block block) const {
    const std::size_t own = first + block.index.x;
    auto* number = own % 16 == 0 ? block.scratch<std::size_t>(1) : block.shared<std::size_t>(1);
    const std::size_t sum =
        block.reduce(block.rank == 5 ? own : 0, [](auto a, auto b) { return a + b; });
    if (block.rank == 0) *number = sum;
    block.sync();
    if (block.rank == 17) visit(ctx, *number);
  }
};

/// Some calls of the second body type are of tasks that take a cdp::block instead, with so many
/// threads, or else 0.
__device__ unsigned handle_threads(const call& made) {
  const bool is_chosen = made.first % 2 == 0 && made.count <= (is_simulated ? 40 : 70000);
  return !is_chosen ? 0 : made.first % 4 == 0 ? 32 : 64;
}

template <unsigned Threads>
__device__ void submit_handles(cdp::context ctx, const call& made) {
  made.joins ? ctx.then_blocks<Threads>(made.count, handle_body{made.first}, 8)
             : ctx.spawn_blocks<Threads>(made.count, handle_body{made.first}, 8);
}

struct plain_body {
  tables program;
  unsigned first;
  __device__ void operator()(std::size_t i) const { program.write_cell(first + i); }
};

__global__ void kernel(cdp::context ctx, unsigned first, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) visit(ctx, first + i);
}

__global__ void plain_kernel(plain_body work, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) work(i);
}

/// Stands in for some reductions.
struct sum_halves {
  const cell* in;
  cell count;

  __device__ cell operator()(cdp::branch<sum_halves> tree) const {
    if (count == 1) return *in;
    tree.fork({in, count / 2});
    tree.fork({in + count / 2, count - count / 2});
    return 0;
  }
};

struct add_cells {
  __device__ cell operator()(cell a, cell b) const { return a + b; }
};

struct read_cell {
  const cell* in;
  __device__ cell operator()(std::size_t i) const { return in[i]; }
};

__device__ bool is_tree(const tables& program, const call& made) {
  return program.has_trees && made.first % 8 == 0 && made.count <= (is_simulated ? 300 : ~0U);
}

template <class Body>
__device__ void submit(cdp::context ctx, const call& made, const Body& work) {
  made.joins ? ctx.then(made.count, work) : ctx.spawn(made.count, work);
}

template <class Kernel, class First>
__device__ void launch(cdp::context ctx, const call& made, Kernel child, const First& first) {
  const cdp::shape shape = cdp::cover(made.count, 48);
  made.joins ? ctx.then_launch(child, shape, first, made.count)
             : ctx.launch(child, shape, first, made.count);
}

__device__ void make(cdp::context ctx, const tables& program, const call& made, cell own) {
  cell* out = program.cells + made.first;
  const cell* in = program.cells + made.source;
  switch (made.what) {
    case kind::first_body: return submit(ctx, made, body<0>{made.first, {}});
    case kind::second_body:
      if (handle_threads(made) == 32) return submit_handles<32>(ctx, made);
      if (handle_threads(made) == 64) return submit_handles<64>(ctx, made);
      return submit(ctx, made, body<1>{made.first, {}});
    case kind::plain_body: return submit(ctx, made, plain_body{program, made.first});
    case kind::kernel: return launch(ctx, made, kernel, made.first);
    case kind::plain_kernel:
      return launch(ctx, made, plain_kernel, plain_body{program, made.first});
    case kind::blocks:
      return made.joins ? ctx.then_blocks<64>(made.count, block_body{made.first})
                        : ctx.spawn_blocks<64>(made.count, block_body{made.first});
    case kind::steps:
      return ctx.sequence(step{made.first}, step{made.first + 1}, step{made.first + 2});
    case kind::scan: return ctx.scan(made.count, read_cell{in}, add_cells(), own, out);
    case kind::copy:
      if (made.first % 4 == 1) return ctx.transform(made.count, read_cell{in}, out);
      return ctx.stage(out, in, made.count * sizeof(cell));
    case kind::fill: return ctx.fill(out, own, made.count);
    case kind::reduce:
      if (is_tree(program, made)) {
        return ctx.explore(sum_halves{in, made.count}, add_cells(), own, out);
      }
      return ctx.reduce(made.count, read_cell{in}, add_cells(), own, out);
  }
}

__device__ __noinline__ void visit(cdp::context ctx, std::size_t number) {
  const auto& program = ctx.input<tables>();
  program.write_cell(number);
  const task self = program.tasks[number];
  for (unsigned k = 0; k < self.calls; ++k) {
    make(ctx, program, program.calls[self.first_call + k], program.cells[number]);
  }
}

struct team_program {
  const team_call* calls;
  std::size_t count;

  __device__ void operator()(cdp::team team) const {
    const tables program = team.input<tables>();
    for (std::size_t k = 0; k < count; ++k) {
      const call made = calls[k].made;
      const cell own = program.cells[calls[k].own];
      // Now and then by a step, which can stand in for any call.
      if (k % 5 == 4 || made.what == kind::steps || made.what == kind::plain_kernel) {
        team.run([=](cdp::context ctx) { make(ctx, program, made, own); });
      } else {
        call_team(team, program, made, own);
      }
    }
  }

  __device__ static void call_team(cdp::team team, const tables& program, const call& made,
                                   cell own) {
    cell* out = program.cells + made.first;
    const cell* in = program.cells + made.source;
    switch (made.what) {
      case kind::first_body: return team.for_each(made.count, body<0>{made.first, {}});
      case kind::second_body:
        if (handle_threads(made) == 32) {
          return team.for_each_block<32>(made.count, handle_body{made.first}, 8);
        }
        if (handle_threads(made) == 64) {
          return team.for_each_block<64>(made.count, handle_body{made.first}, 8);
        }
        return team.for_each(made.count, body<1>{made.first, {}});
      case kind::plain_body: return team.for_each(made.count, plain_body{program, made.first});
      case kind::kernel:
        return team.launch(kernel, cdp::cover(made.count, 48), made.first, made.count);
      case kind::blocks: return team.for_each_block<64>(made.count, block_body{made.first});
      case kind::scan:
        return static_cast<void>(team.scan(made.count, read_cell{in}, add_cells(), own, out));
      case kind::copy:
        if (made.first % 4 == 1) return team.transform(made.count, read_cell{in}, out);
        return team.stage(out, in, made.count * sizeof(cell));
      case kind::fill: return team.fill(out, own, made.count);
      default:
        *out = is_tree(program, made) ? team.explore(sum_halves{in, made.count}, add_cells(), own)
                                      : own + team.sum(made.count, read_cell{in});
    }
  }
};

void require_as_modelled(cdp::executor& gpu, const model& expected) {
  std::vector<cell> given(expected.cells.size());
  std::copy_n(expected.cells.begin(), model::given_cells, given.begin());
  const device_array<cell> cells(given);
  const device_array<task> tasks(expected.tasks);
  const device_array<call> calls(expected.calls);

  const auto request =
      gpu.with_input(tables{tasks.data(), calls.data(), cells.data(), expected.needs_children()});
  const device_array<team_call> team_calls(expected.team_calls);
  if (!expected.team_calls.empty()) {
    request.run_program(team_program{team_calls.data(), expected.team_calls.size()});
  } else if (expected.root.count % 3 == 0) {
    request.run(all_in_turn{expected.root});
  } else {
    request.run(expected.root.count, body<0>{expected.root.first, {}});
  }
  gpu.wait();
  cells.require_equals(expected.cells);
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "random programs behave as the sequential program") {
  cdp::run_statistics seen;
  const std::size_t seeds = sized(200, 3, 20);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(strict, seed);
    const model expected(seed, 80, sized(67584, 8192));
    require_as_modelled(gpu, expected);

    // By default, a wave whose tasks all ran in their callers' warps is saved.
    const cdp::run_statistics run = gpu.statistics();
    REQUIRE((strict ? run.waves == expected.waves - 1 : run.waves < expected.waves));
    seen.waves += run.waves;
    seen.resident_waves += run.resident_waves;
    seen.runtime_copies += run.runtime_copies;
    seen.kernel_copies += run.kernel_copies;
    seen.tree_tasks += run.tree_tasks;
  }
  // The programs must have taken every path.
  CHECK(seen.waves > seen.resident_waves + 10 * seeds);
  CHECK((strict ? seen.resident_waves == 0 : seen.resident_waves > 5 * seeds));
  CHECK(seen.runtime_copies > 0);
  CHECK(seen.kernel_copies > 0);
  CHECK(seen.tree_tasks > 0);
}

TEST_CASE_METHOD(in_both_modes, "random programs of a team behave as the sequential program") {
  start_children(true);
  for (std::uint64_t seed = 0; seed < sized(100, 2, 6); ++seed) {
    CAPTURE(strict, seed);
    require_as_modelled(gpu, model(seed, program_shape{25, true}, sized(300000, 2048)));
  }
}

TEST_CASE_METHOD(with_gpu, "a team needs no child for loops, copies and fills") {
  start_children(false);
  ration_blocks(GENERATE(1, 3), 1);
  for (std::uint64_t seed = 0; seed < sized(20, 2, 5); ++seed) {
    CAPTURE(seed);
    require_as_modelled(gpu, model(seed, program_shape{25, false}, 8192));
    if (is_simulated) CHECK(gpu.statistics().launches == 0);
  }
}

// For `toolchain/run soak`.
TEST_CASE_METHOD(with_gpu, "a billion random tasks behave as the sequential program", "[.soak]") {
  constexpr count_t least_tasks = 1000000000;
  const std::uint64_t first_seed = Catch::getSeed();
  std::uint64_t next_seed = first_seed;
  std::deque<std::future<model>> coming;
  count_t programs = 0;
  cdp::run_statistics seen;
  while (seen.items < least_tasks) {
    while (coming.size() <= std::thread::hardware_concurrency()) {
      coming.push_back(std::async(std::launch::async, [seed = next_seed++] {
        const unsigned widest = seed % 8 == 0 ? ~0U : 300000;
        return seed % 3 == 0 ? model(seed, program_shape{50, true}, widest)
                             : model(seed, 200, widest);
      }));
    }
    const std::uint64_t seed = first_seed + programs++;
    CAPTURE(seed);
    require_as_modelled(gpu, coming.front().get());
    coming.pop_front();
    const cdp::run_statistics run = gpu.statistics();
    seen.items += run.items;
    seen.waves += run.waves;
    seen.resident_waves += run.resident_waves;
  }
  std::printf("%llu programs, %llu tasks and %llu waves, %llu of them in the crew, were right.\n",
              programs, count_t{seen.items}, count_t{seen.waves}, count_t{seen.resident_waves});
}
