// Each mistake reaches the host with its cause and its line, and the executor then runs again.
#include "../fixture.cuh"

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using cdp::error_kind;

namespace {

__global__ void child(int /*number*/, const unsigned* /*pointer*/) {}
__global__ void __launch_bounds__(128) small_child() {}
__global__ void crashing_root() { __trap(); }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
__global__ void __cluster_dims__(2, 1, 1) in_pairs() {}
#else
__global__ void in_pairs() {}
#endif

__global__ void launch_half_a_pair(cdp::context ctx, note_line here) {
  here(ctx).launch(in_pairs, {3, 32});
}

constexpr int launch_line = __LINE__ + 2;
__global__ void launch_shape(cdp::context ctx, dim3 grid, dim3 block, std::size_t shared_bytes) {
  ctx.launch(small_child, {grid, block, shared_bytes});
}

enum class space : std::uint8_t { null, local, shared, constant };
enum class use : std::uint8_t { source, destination, argument };

__constant__ unsigned constant_words[4];

constexpr int source_line = __LINE__ + 6;
__global__ void misuse(cdp::context ctx, unsigned* global, space where, use how) {
  __shared__ unsigned shared_words[4];
  unsigned local_words[4] = {};
  unsigned* const pointers[] = {nullptr, local_words, shared_words, constant_words};
  unsigned* pointer = pointers[static_cast<int>(where)];
  if (how == use::source) ctx.stage(global, pointer, 16);
  if (how == use::destination) ctx.stage(pointer, global, 16);
  if (how == use::argument) ctx.then_launch(child, cdp::cover(1, 1), 0, pointer);
}

constexpr int fail_line = __LINE__ + 6;
struct fail_at_turn {
  unsigned* turns;
  unsigned width;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i == width - 1) {
      if (++*turns == 8) ctx.fail(-42);
      ctx.then(width, *this);
    }
  }
};

struct given {
  unsigned* marks;
};
struct not_given {
  unsigned* marks;
};

constexpr int input_line = __LINE__ + 4;
struct read_wrong_input {
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i % 3 != 0) return;
    ctx.input<not_given>().marks[0] = 1;
  }
};

__device__ void fail_for_caller(cdp::context ctx,
                                cdp::source_location where = cdp::source_location::current()) {
  ctx.fail(1, where);
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "a shape that cannot run is a fault") {
  struct bad_shape {
    dim3 grid, block;
    std::size_t shared_bytes;
    const char* words;
  };
  const bad_shape bad = GENERATE(
      bad_shape{1, 2048, 0, "the block has 2048 threads, and the device allows 1024"},
      bad_shape{1, {65536, 65536}, 0, "the block has 4294967296 threads"},
      bad_shape{0, 32, 0, "a dimension of zero"}, bad_shape{1, {32, 0}, 0, "a dimension of zero"},
      bad_shape{1, {1, 1, 65}, 0, "block.z is 65"},
      bad_shape{{1, 65536}, 32, 0, "grid.y or grid.z is 65536"},
      bad_shape{1U << 31, 32, 0, "grid.x is 2147483648"},
      bad_shape{1, 256, 0, "launch bounds allow 128"},
      bad_shape{1, 32, std::size_t{1} << 32, "4294967296 bytes of dynamic shared memory"});
  if (is_simulated && bad.block.x == 256) return;  // It knows no launch bounds.
  gpu.run_kernel(launch_shape, {1, 1}, bad.grid, bad.block, bad.shared_bytes);
  const cdp::error fault = require_fault(gpu, error_kind::bad_shape, bad.words);
  CHECK_THAT(fault.what(),
             ContainsSubstring("launch at fault_test.cu:" + std::to_string(launch_line)));
  CHECK_THAT(fault.file(), EndsWith("faults/fault_test.cu"));
  CHECK(fault.line() == launch_line);
}

TEST_CASE_METHOD(with_gpu, "more shared memory than a kernel may have is a fault") {
  gpu.run_kernel(launch_shape, {1, 1}, dim3(1), dim3(32),
                 GENERATE(std::size_t{49} << 10, std::size_t{1} << 20));
  CHECK(require_fault(gpu, error_kind::bad_shape, "shared memory").line() == launch_line);
}

TEST_CASE_METHOD(with_gpu, "a launch that the device runtime refuses is a fault",
                 "[api-error][real-gpu]") {
  cudaFuncAttributes attributes{};
  cdp::check(cudaFuncGetAttributes(&attributes, in_pairs));
  if (attributes.ptxVersion < 90) SKIP("It needs clusters.");
  const device_array<int> line(1);
  gpu.run_kernel(launch_half_a_pair, {1, 1}, note_line{line.data()});
  const cdp::error fault = require_fault(gpu, error_kind::cuda, "the device runtime refused it");
  CHECK(fault.status() != cudaSuccess);
  line.require_all(fault.line());
}

TEST_CASE_METHOD(with_gpu, "a pointer that another grid cannot use is a fault") {
  const device_array<unsigned> global(4);
  const auto [where, points] = GENERATE(std::pair{space::null, " is a null pointer"},
                                        std::pair{space::local, " points to local memory"},
                                        std::pair{space::shared, " points to shared memory"});
  const auto [how, operand] =
      GENERATE(std::pair{use::source, "the source"}, std::pair{use::destination, "the destination"},
               std::pair{use::argument, "argument 2"});
  gpu.run_kernel(misuse, {2, 64}, global.data(), where, how);
  const cdp::error fault =
      require_fault(gpu, error_kind::bad_pointer, std::string(operand) + points);
  CHECK(fault.line() == source_line + static_cast<int>(how));
  CHECK(fault.wave() == 0);
}

TEST_CASE_METHOD(with_gpu, "staging into constant memory is a fault") {
  const device_array<unsigned> global(4);
  gpu.run_kernel(misuse, {1, 1}, global.data(), space::constant, use::destination);
  CHECK(require_fault(gpu, error_kind::bad_pointer, "the destination points to constant memory")
            .line() == source_line + 1);
}

TEST_CASE_METHOD(with_gpu, "an overlapping copy is a fault and copies nothing") {
  const device_array<unsigned> words({1, 2, 3, 4, 5, 6});
  const int shift = GENERATE(-1, 0, 1);
  const device_array<int> line(1);
  const note_line here{line.data()};
  gpu.run([=, first = words.data() + 1]
          __device__(cdp::context ctx) { here(ctx).stage(first + shift, first, 8); });
  line.require_all(require_fault(gpu, error_kind::bad_pointer, "overlap").line());
  words.require_equals({1, 2, 3, 4, 5, 6});
}

TEST_CASE_METHOD(with_gpu, "fail stops a resident or a wide loop at its wave") {
  const device_array<unsigned> turns(1);
  const unsigned width = GENERATE(1, 2000, 100000);
  gpu.run(width, fail_at_turn{turns.data(), width});
  const cdp::error fault =
      require_fault(gpu, error_kind::user_failure, "(wave 7): the run was stopped with code -42");
  CHECK(fault.user_code() == -42);
  CHECK(fault.wave() == 7);
  CHECK(fault.line() == fail_line);
  turns.require_all(8);
}

TEST_CASE_METHOD(with_gpu, "the wrong input type is a fault and is never read") {
  const device_array<unsigned> marks(1);
  const std::size_t callers = GENERATE(1, 2000, sized(3000000, 20000));
  const auto root = []
      __device__(cdp::context ctx, std::size_t) { ctx.then(1, read_wrong_input{}); };
  gpu.with_input(given{marks.data()}).run(callers, root);
  CHECK(require_fault(gpu, error_kind::wrong_input, "is not the type of the run's input").line() ==
        input_line);
  marks.require_all(0);
}

TEST_CASE_METHOD(with_gpu, "an input does not outlive its run") {
  const device_array<unsigned> marks(1);
  gpu.with_input(not_given{marks.data()}).run(1, read_wrong_input{});
  gpu.run(1, read_wrong_input{});
  CHECK(require_fault(gpu, error_kind::wrong_input, "this run has no input").line() == input_line);
  marks.require_all(1);
}

TEST_CASE_METHOD(with_gpu, "a helper can pass on its caller's line") {
  gpu.run([] __device__(cdp::context ctx) { fail_for_caller(ctx); });
  CHECK(require_fault(gpu, error_kind::user_failure, "code 1").line() == __LINE__ - 1);
}

TEST_CASE_METHOD(with_gpu, "a fault outlives a sticky error") {
  cdp::testing::in_own_process([&] {
    const auto root = [] __device__(cdp::context ctx) {
      ctx.fail(5);
      __trap();
    };
    gpu.run(root);
    const cdp::error fault = cdp::testing::require_fault(gpu);
    CHECK(fault.user_code() == 5);
    CHECK(fault.sticky());
    CHECK_THAT(fault.what(), ContainsSubstring("the process must restart"));
    CHECK(cdp::testing::require_fault(gpu).sticky());
  });
}

TEST_CASE_METHOD(with_gpu, "a crash in a fork is a sticky error that names the run") {
  cdp::testing::in_own_process([&] {
    const auto root = [] __device__(cdp::context ctx) {
      ctx.spawn(100000, [](std::size_t i) {
        if (i == 77777) __trap();
      });
    };
    const auto here = cdp::source_location::current();
    gpu.run(root, here);
    const cdp::error fault = cdp::testing::require_fault(gpu);
    CHECK(fault.kind() == error_kind::cuda);
    CHECK(fault.line() == here.line);
    CHECK(fault.sticky());
    CHECK(fault.asynchronous());
    CHECK_THAT(fault.what(), ContainsSubstring("newest first: run at fault_test.cu:" +
                                               std::to_string(here.line)) &&
                                 ContainsSubstring("the process must restart"));
    CHECK(error_of([&] { gpu.run(root); }).sticky());
  });
}

TEST_CASE_METHOD(with_gpu, "a root that crashes before its run has returned is left for wait") {
  cdp::testing::in_own_process([&] {
    // The steps of `run`, on a host that is held up after the root's launch.
    namespace detail = cdp::detail;
    detail::run_channel& channel = *channel_of(gpu);
    const auto here = cdp::source_location::current();
    REQUIRE(detail::begin_run(channel, gpu.stream(), here) == cudaSuccess);
    REQUIRE(detail::launch_from_host(crashing_root, {1, 1}, gpu.stream()) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(gpu.stream()) != cudaSuccess);
    detail::end_run(channel, gpu.stream(), detail::launch_crew(channel, gpu.stream(), nullptr),
                    detail::verb::run, here);

    const cdp::error fault = cdp::testing::require_fault(gpu);
    CHECK(fault.sticky());
    CHECK_THAT(fault.what(), ContainsSubstring("newest first: run at fault_test.cu:" +
                                               std::to_string(here.line)));
  });
}

TEST_CASE_METHOD(with_gpu,
                 "the debugging switch throws a crash from its run and leaves a fault for wait") {
  cdp::testing::in_own_process([&] {
    cdp::synchronize_launches(true);
    gpu.run([] __device__(cdp::context ctx) { ctx.fail(1); });
    require_fault(gpu, error_kind::user_failure, "code 1");

    const auto crash = [] __device__(cdp::context ctx) { ctx.then([] { __trap(); }); };
    CHECK_THAT(error_of([&] { gpu.run(crash, {"crash.cu", 9}); }).what(),
               ContainsSubstring("run at crash.cu:9 failed as it ran"));
  });
}
