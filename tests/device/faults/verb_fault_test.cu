// What each verb refuses at run time. fault_test.cu has the faults that verbs share.
#include "../fixture.cuh"

using cdp::error_kind;

namespace {

enum class mistake : std::uint8_t {
  short_pitch,
  rows_meet,
  too_many_rows,
  shared_rows,
  null_fill,
  huge_fill,
  odd_pitch,
  local_result,
  huge_reduction,
  much_shared,
  much_shared_in_all,
  many_blocks,
  null_kernel,
  failed_call,
  unchecked_launch,
  failed_cub,
  unsized_cub,
  late_step,
};

struct refusal {
  mistake made;
  const char* verb;
  error_kind kind;
  const char* words;
};

__global__ void nothing() {}

struct uses_shared {
  int* out;
  __device__ void operator()(std::size_t i) const {
    __shared__ volatile int words[12288];  // All that a block may have, which must link.
    words[threadIdx.x] = 1;
    *out = words[i];
  }
};

__global__ void misuse_memory(cdp::context ctx, note_line here, mistake made, int* words) {
  __shared__ int shared_words[8];
  int local = 0;
  const auto one = [](std::size_t) { return 1; };
  const auto add = [](int a, int b) { return a + b; };
  constexpr std::size_t minus_one = ~std::size_t{0};
  switch (made) {
    case mistake::short_pitch: return here(ctx).stage_2d(words, 16, words + 32, 4, 16, 2);
    case mistake::rows_meet: return here(ctx).stage_2d(words, 32, words + 7, 48, 8, 3);
    case mistake::too_many_rows: return here(ctx).stage_2d(words, 8, words + 1, 8, 4, minus_one);
    case mistake::shared_rows: return here(ctx).stage_2d(words, 16, shared_words, 16, 8, 2);
    case mistake::null_fill: return here(ctx).fill(static_cast<int*>(nullptr), 1, 4);
    case mistake::huge_fill: return here(ctx).fill(words, 1, minus_one);
    case mistake::odd_pitch: return here(ctx).fill_2d(words, 10, 1, 2, 2);
    case mistake::local_result: return here(ctx).reduce(4, one, add, 0, &local);
    case mistake::huge_reduction: return here(ctx).reduce(minus_one, one, add, 0, words);
    default: return;
  }
}

__global__ void misuse_grids(cdp::context ctx, note_line here, mistake made, int* words) {
  const uses_shared body{words};
  void (*no_kernel)() = nullptr;
  const auto fails = [](cudaStream_t) { return cudaErrorInvalidValue; };
  const auto overlooks = [](cudaStream_t stream) {
    RAW_LAUNCH(nothing, 1, 2048, 0, stream)();
    return cudaSuccess;
  };
  const auto refuses = [](void*, std::size_t&, cudaStream_t) { return cudaErrorNotSupported; };
  const auto by_value = [](void*, std::size_t, cudaStream_t) { return cudaSuccess; };
  const auto step = [here](cdp::context inner) { here(inner).fail(2); };
  switch (made) {
    case mistake::much_shared: return here(ctx).spawn_blocks<32>(1, body, 50000);
    case mistake::much_shared_in_all: return here(ctx).then_blocks<32>(1, body, 16);
    case mistake::many_blocks: return here(ctx).spawn_blocks<32>(~std::size_t{0}, body);
    case mistake::null_kernel: return here(ctx).launch(no_kernel, {1, 1});
    case mistake::failed_call: return here(ctx).with_stream(fails);
    case mistake::unchecked_launch: return here(ctx).with_stream(overlooks);
    case mistake::failed_cub: return here(ctx).run_cub(refuses);
    case mistake::unsized_cub: return here(ctx).run_cub(by_value);
    case mistake::late_step: return ctx.sequence(step, [words] { *words = 1; });
    default: return;
  }
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "a verb that cannot do its work says why and where",
                 "[api-error]") {
  constexpr error_kind argument = error_kind::bad_argument;
  constexpr error_kind pointer = error_kind::bad_pointer;
  constexpr error_kind too_much = error_kind::limit_exceeded;
  const refusal refusals[] = {
      {mistake::short_pitch, "stage_2d", argument, "a pitch of 4 bytes is less than a row of 16"},
      {mistake::rows_meet, "stage_2d", pointer,
       "rows of the source and of the destination overlap"},
      {mistake::too_many_rows, "stage_2d", too_much, "a negative one converts to a huge one"},
      {mistake::shared_rows, "stage_2d", pointer, "the source points to shared memory"},
      {mistake::null_fill, "fill", pointer, "the destination is a null pointer"},
      {mistake::huge_fill, "fill", too_much, "a negative one converts to a huge one"},
      {mistake::odd_pitch, "fill_2d", argument,
       "10 bytes is no multiple of the element's alignment, 4"},
      {mistake::local_result, "reduce", pointer, "the output points to local memory"},
      {mistake::huge_reduction, "reduce", too_much, "a negative one converts to a huge one"},
      {mistake::much_shared, "spawn_blocks", error_kind::bad_shape,
       "50000 bytes of dynamic shared"},
      {mistake::much_shared_in_all, "then_blocks", error_kind::bad_shape, "48 KiB with its static"},
      {mistake::many_blocks, "spawn_blocks", too_much, "2^38 or more blocks"},
      {mistake::null_kernel, "launch", pointer, "the kernel is a null pointer"},
      {mistake::failed_call, "with_stream", error_kind::cuda, "ended with cudaErrorInvalidValue"},
      {mistake::unchecked_launch, "with_stream", error_kind::cuda,
       "its function ended with cudaError"},
      {mistake::failed_cub, "run_cub", error_kind::cuda, "ended with cudaErrorNotSupported"},
      {mistake::unsized_cub, "run_cub", argument, "Take the size as std::size_t&"},
      {mistake::late_step, "fail", error_kind::user_failure, "stopped with code 2"},
  };
  for (const refusal& expected : refusals) {
    // It does not know the size of static shared memory.
    if (is_simulated && expected.made == mistake::much_shared_in_all) continue;
    CAPTURE(strict, expected.verb, expected.words);
    const device_array<int> line(1);
    const device_array<int> words(64, 7);
    gpu.run_kernel(expected.made < mistake::much_shared ? misuse_memory : misuse_grids, {1, 1},
                   note_line{line.data()}, expected.made, words.data());
    const cdp::error fault = require_fault(gpu, expected.kind, expected.words);
    CHECK_THAT(fault.what(),
               Catch::Matchers::StartsWith(std::string(expected.verb) + " at verb_fault_test.cu:" +
                                           std::to_string(line.read()[0]) + " (wave "));
    CHECK((fault.status() != cudaSuccess) == (expected.kind == error_kind::cuda));
    words.require_all(7);
  }
}

TEST_CASE_METHOD(with_gpu, "a root of blocks that cannot run throws at once") {
  const uses_shared body{nullptr};
  CHECK(error_of([&] { gpu.run_blocks<32>(1, body, 50000); }).kind() == error_kind::bad_shape);
  CHECK(error_of([&] { gpu.run_blocks<32>(~std::size_t{0}, body); }).kind() ==
        error_kind::limit_exceeded);
  require_usable(gpu);
}
