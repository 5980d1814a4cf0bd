#include <cooperative_groups.h>

#include <cdp/cdp.cuh>
#include <cdp/synchronize.cuh>

struct plain {
  int* words;
  __device__ void operator()(std::size_t i) const { words[i] = 1; }
};

struct nested {
  __device__ void operator()(cdp::context ctx, std::size_t i) const { ctx.then(i, *this); }
};

struct step {
  __device__ void operator()(cdp::context ctx) const { ctx.fail(ctx.input<int>()); }
};

struct term {
  __device__ int operator()(std::size_t i) const { return static_cast<int>(i); }
  __device__ int operator()(int a, int b) const { return a + b; }
};

struct raw_call {
  __device__ cudaError_t operator()(cudaStream_t /*stream*/) const { return cudaSuccess; }
  __device__ cudaError_t operator()(void* /*storage*/, std::size_t& bytes,
                                    cudaStream_t /*stream*/) const {
    bytes = 1;
    return cudaSuccess;
  }
};

struct tile {
  __device__ void operator()(cdp::context ctx, cdp::block block) const {
    int* held = block.shared<int>(1);
    *held = block.reduce(*block.scratch<int>(1), term{});
    block.sync();
    ctx.fail(block.scan(*held, term{}));
  }
};

struct cell {
  __device__ cdp::binned<int> operator()(cdp::index at) const { return {at.x, 1}; }
};

struct search {
  __device__ int operator()(cdp::branch<search> tree) const {
    tree.fork(*this);
    tree.stop();
    tree.fail(*tree.allocate<int>(1));
    return tree.input<int>();
  }
};

struct divide {
  __device__ int operator()(cdp::branch<divide> tree) const {
    tree.fork(*this);
    return 0;
  }
  [[nodiscard]] __device__ static int join(int own, cdp::results<int> parts) {
    return own + parts[0];
  }
};

__global__ void in_tiles(cdp::context ctx, cdp::arena_view memory, cdp::extent sides) {
  ctx.spawn(step{});
  ctx.spawn(sides, cell{});
  ctx.spawn_blocks<32, 8>(sides, tile{});
  ctx.then_blocks<32>(sides.x, tile{});
  ctx.reduce_bins(sides, 2, cell{}, term{}, 0, ctx.allocate<int>(memory, 2));
}

__global__ void every_verb(cdp::context ctx, int* words, std::size_t count) {
  ctx.spawn(count, plain{words});
  ctx.spawn(count, nested{});
  ctx.then(step{});
  ctx.spawn_blocks<32>(count, plain{words});
  ctx.then_blocks<32>(count, nested{}, count);
  ctx.reduce(count, term{}, term{}, 0, words);
  ctx.transform(count, term{}, words);
  ctx.scan(count, term{}, term{}, 0, words, words);
  ctx.select(count, term{}, term{}, words, words);
  ctx.explore(search{}, term{}, 0, words);
  ctx.recurse(divide{}, words);
  ctx.sequence(step{}, step{});
  ctx.with_stream(raw_call{});
  ctx.run_cub(raw_call{});
  ctx.launch(every_verb, cdp::cover(count, 32), words, count);
  ctx.then_launch(every_verb, {1, 1}, cdp::nullable(words), count);
  ctx.with_engine(cdp::copy_engine::kernel).stage(ctx.allocate<int>(count), words, count);
  ctx.stage_2d(ctx.scratch<int>(count), count, words, count, count, count);
  ctx.fill(words, 1, count);
  ctx.fill_2d(ctx.scratch<int3>(count), count, int3{}, count, count);
  cdp::copy_now(cooperative_groups::this_thread_block(), words, words + count, count);
}

struct every_call {
  int* words;
  std::size_t count;

  __device__ void operator()(cdp::team team) const {
    const cdp::scratch_buffer<int> held = team.scratch<int>(count);
    team.for_each(team.sum(count, term{}), nested{});
    team.for_each_block<32>(team.reduce(count, term{}, term{}, 0), plain{words});
    team.for_each_block<32, 2>({count, count}, tile{});
    team.transform(team.select(count, term{}, term{}, words), term{}, words);
    team.fail(team.scan(count, term{}, term{}, 0, words));
    team.with_stream(raw_call{});
    team.run(step{});
    team.run_cub(raw_call{});
    team.launch(every_verb, {1, 1}, words, count);
    team.stage(team.allocate<int>(count), words, count);
    team.stage_2d(held.data(), count, words, count, count, count);
    team.fill(words, 1, count);
    team.fill_2d(words, count, 1, count, count);
    team.fail(team.explore(search{}, term{}, team.recurse(divide{})));
    team.fail(team.input<int>());
  }
};

__global__ void waits() { cdp::synchronize(); }

#if !defined(__CUDACC_RTC__)
void every_root(cdp::executor& gpu, int* words) {
  gpu.with_input(1).run(step{});
  gpu.run(1, nested{});
  gpu.run_program(every_call{words, 1});
  gpu.run_blocks<32>(1, plain{words});
  gpu.run_blocks<64>(1, tile{});
  gpu.scan(1, term{}, term{}, 0, words);
  gpu.explore(search{}, term{}, 0, words);
  gpu.recurse(divide{}, words);
  gpu.run_kernel(every_verb, {1, 1}, words, 1);
}
#endif
