// Must not compile. The test requires the message of every static_assert in the headers.
#include <thrust/device_vector.h>

#include <cdp/cdp.cuh>
#include <cdp/detail/executor/module_call.cuh>  // <cdp/module.cuh> needs a later CUDA.
#include <cdp/program_kernel.cuh>
#include <vector>

template <std::size_t Size>
struct large {
  char bytes[Size];
  __device__ void operator()(std::size_t /*item*/) const {}
};

struct not_trivial {
  not_trivial() = default;
  __host__ __device__ not_trivial(const not_trivial& /*other*/) {}
};

struct alignas(512) too_aligned {};

template <class Parameter>
__global__ void child(Parameter /*value*/) {}

__global__ void bad_bodies(cdp::context ctx) {
  ctx.spawn(1, [ctx](std::size_t) { ctx.fail(1); });
  ctx.spawn(1, large<257>{});
  ctx.spawn(1, [] {});
  ctx.then([](std::size_t) {});
  ctx.spawn_blocks<2048>(1, large<1>{});
  ctx.with_stream([](cudaStream_t) {});
  ctx.run_cub([](cudaStream_t) { return cudaSuccess; });
}

__global__ void bad_values(cdp::context ctx, int* number, not_trivial* other) {
  const auto first = [](auto a, auto /*b*/) { return a; };
  ctx.reduce(1, [ctx](std::size_t) { return 1; }, first, 0, number);
  ctx.reduce(1, [](std::size_t) { return not_trivial{}; }, first, {}, other);
  ctx.reduce(1, [] { return 1; }, first, 0, number);
  ctx.fill(other, {}, 1);
  (void)ctx.allocate<too_aligned>(1);
}

__global__ void bad_launches(cdp::context ctx) {
  ctx.launch(child<not_trivial>, {1, 1}, not_trivial{});
  ctx.launch(child<large<4097>>, {1, 1}, large<4097>{});
  ctx.launch(child<int>, {1, 1});
}

struct step {
  __device__ void operator()(cdp::context /*ctx*/) const {}
};

struct alignas(256) page {};

__global__ void bad_sequences(cdp::context ctx, step s) {
  ctx.sequence(s, cdp::source_location::current(), s);
  ctx.sequence(s, s, s, s, s, s, s, s, s);
}

__global__ void bad_loops(cdp::context ctx, large<1> body, int* number) {
  const auto first = [](auto a, auto /*b*/) { return a; };
  ctx.spawn(dim3(2, 2), body);
  ctx.spawn(body, 1);
  ctx.then(step{}, step{});
  ctx.spawn_blocks(1, 256, body);
  ctx.spawn_blocks<256>(body);
  ctx.reduce(1, body, first, 0, number);
  ctx.reduce(1, body, first, 0);
  ctx.launch(body, 1);
  ctx.launch(child<int>, 1, 1, 1);
  ctx.launch(child<page>, {1, 1}, page{});
}

__global__ void bad_tiles(cdp::context ctx, large<1> body, int* number) {
  const auto first = [](auto a, auto /*b*/) { return a; };
  ctx.spawn(cdp::extent{2, 2}, body);
  ctx.spawn_blocks<8, 8>(cdp::extent{2, 2}, [](cdp::index) {});
  ctx.spawn_blocks<33>(1, [](cdp::block) {});
  ctx.spawn_blocks<32>(1, [first](cdp::block block) {
    (void)block.reduce(large<65>{}, first);
    (void)block.shared<page>(1);
  });
  ctx.reduce_bins(1, 1, [](std::size_t) { return 1; }, first, 0, number);
  ctx.reduce_bins(1, body, first, 0, number);
}

struct leaf {
  __device__ int operator()(cdp::branch<leaf> /*tree*/) const { return 0; }
};

struct joining {
  __device__ int operator()(cdp::branch<joining> tree) const {
    tree.stop();
    return 0;
  }
  __device__ int join(int own, cdp::results<int> /*children*/) const { return own; }
};

__global__ void bad_trees(cdp::context ctx, int* number, not_trivial* other) {
  const auto first = [](auto a, auto /*b*/) { return a; };
  ctx.explore(large<257>{}, first, {}, other);
  ctx.explore(joining{}, [] {}, 0, number);
  ctx.recurse(leaf{}, number);
}

__global__ void bad_maps(cdp::context ctx, int* to, const int* from, not_trivial* other) {
  const auto one = [](std::size_t) { return 1; };
  ctx.transform(1, large<257>{}, other);
  ctx.transform(1, one, from);
  ctx.scan(1, one, one, 0, to, from);
  ctx.select(1, large<1>{}, one, to, 1);
  ctx.transform(from, from, to, one);
}

// These assert at once, so they are in a template; see `iterate`.
template <class Context>
__device__ void bad_results(Context ctx) {
  (void)ctx.allocate(1);
  (void)ctx.scratch(1);
  (void)ctx.input();
  ctx.scan(1, large<1>{}, large<1>{}, 0);
  ctx.select(1, large<1>{}, 0);
}

__global__ void bad_copies(cdp::context ctx, int* to, const int* from) {
  ctx.stage(from, to, 4);
  ctx.stage(to, from, 4, cudaMemcpyDeviceToDevice);
  ctx.stage_2d(to, 4, from, 4, 4, 1, cudaMemcpyDeviceToDevice);
  ctx.fill(from, 1, 1);
  ctx.fill(to, 1);
  ctx.fill_2d(to, 4, 1, 1);
  bad_results(ctx);
}

template <class Team>
__device__ void bad_calls(Team team, large<1> body, int* number) {
  const auto first = [](auto a, auto /*b*/) { return a; };
  const cdp::scratch_buffer<int> held = team.template scratch<int>(1);
  team.for_each(1, [held](std::size_t i) { held[i] = 0; });
  team.for_each(body);
  team.reduce(1, body, first, 0, number);
}

struct not_trivial_program : not_trivial {
  __device__ void operator()(cdp::team team) const { bad_calls(team, {}, nullptr); }
};

__global__ void root(cdp::context /*ctx*/, int* /*numbers*/) {}

void bad_runs(cdp::executor& gpu, cdp::executor_options& options) {
  gpu.with_input(not_trivial{}).run(1, large<1>{});
  gpu.with_input(large<2049>{}).run(1, large<1>{});
  gpu.run_kernel(root, {1, 1});
  gpu.run_kernel(root, {1, 1}, std::vector<int>(1));
  gpu.run(large<1>{}, 1, 1);
  gpu.run_kernel(child<int>, {1, 1}, 1);
  gpu.run_program(not_trivial_program{});
  gpu.run_program(step{});
  gpu.run_program(1, step{});
  options.workspace = thrust::device_vector<char>(1);
}

// In a template, because after an error outside one nvcc instantiates none of the others.
template <class Buffer>
void iterate(Buffer& buffer) {
  (void)buffer.begin();
}

void bad_memory(cdp::device_buffer<int>& numbers) {
  const cdp::device_buffer<not_trivial> others(1);
  iterate(numbers);
  cdp::launch_kernel(child<int>, {1, 1}, nullptr);
}

__device__ int returns_a_value(cdp::team team);
__device__ void takes_no_team(cdp::context ctx);

template <auto Function>
void wrong_program() {
  (void)cdp::program_kernel<Function>;
}

void start_wrong_modules(cdp::executor& gpu, const cdp::module_kernel& kernel) {
  gpu.run_kernel(kernel, {1, 1}, std::vector<int>());
  wrong_program<returns_a_value>();
  wrong_program<takes_no_team>();
}
