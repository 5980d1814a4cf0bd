// A remedy must be possible, and true of its cause.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cdp/detail/executor/fault_text.hpp>

using Catch::Matchers::ContainsSubstring;
using namespace cdp::detail;

namespace {

std::string message_of(const problem& found, const workspace_facts& workspace = {mebibyte}) {
  return to_error({found, 1, 0, 7, verb::stage, "app.cu", nullptr}, {workspace}).what();
}

}  // namespace

TEST_CASE("a size that was negative is named as that, and gets no other remedy") {
  constexpr u64 wide = ~u64{0};
  constexpr u64 narrow = ~0U;
  const problem found = GENERATE(
      problem{cause::overlap, wide, 64}, problem{cause::overlap, narrow, 64},
      problem{cause::too_many_elements, wide, 4}, problem{cause::too_many_items, wide},
      problem{cause::too_many_blocks, wide}, problem{cause::too_much_block_shared, wide},
      problem{cause::too_much_shared, wide}, problem{cause::block_too_large, narrow, 1024},
      problem{cause::grid_too_tall, narrow, 65535}, problem{cause::pitch_too_small, 16, wide});
  const std::string message = message_of(found);
  CHECK_THAT(message,
             Catch::Matchers::EndsWith("a negative one converts to a huge one, and -1 to this."));
  CHECK_THAT(message, !ContainsSubstring("try ") && !ContainsSubstring("second buffer"));
}

TEST_CASE("a full workspace says what was asked for") {
  CHECK_THAT(
      message_of({cause::workspace_full, 0, 100 * mebibyte}),
      ContainsSubstring("try 128 MiB. This call asks for 100 MiB, and the run needs at least 10"));
}

TEST_CASE("a full workspace is given no size that cannot be had") {
  const auto advice = [](u64 asked, std::size_t free) {
    return message_of({cause::workspace_full, 0, asked}, {mebibyte, 0, 16 * gibibyte, free});
  };
  CHECK_THAT(
      advice(20 * gibibyte, 15 * gibibyte),
      ContainsSubstring("has at most 16384 MiB. Split the work") && !ContainsSubstring("try "));
  CHECK_THAT(advice(9 * gibibyte, 12 * gibibyte), ContainsSubstring("try 10753 MiB."));
  CHECK_THAT(advice(9 * gibibyte, gibibyte), ContainsSubstring("First free other memory"));
  CHECK_THAT(message_of({cause::workspace_full, 0, 300 * gibibyte}),
             ContainsSubstring("has at most 262144 MiB"));
}

TEST_CASE("each status that may mean a full launch pool says so") {
  CHECK_THAT(message_of({cause::runtime_failed, cudaErrorLaunchPendingCountExceeded}),
             ContainsSubstring("The launch pool is full"));
  CHECK_THAT(message_of({GENERATE(cause::runtime_failed, cause::stream_failed),
                         cudaErrorLaunchOutOfResources}),
             ContainsSubstring("than its registers allow, or the launch pool is full"));
}

TEST_CASE("a status with one usual cause names it") {
  CHECK_THROWS_WITH(cdp::check(cudaErrorLaunchTimeout),
                    ContainsSubstring("watchdog") && !ContainsSubstring("compute-sanitizer"));
  CHECK_THROWS_WITH(require(cudaErrorCdpNotSupported, "the run", {}, "Check its shape."),
                    ContainsSubstring("CUDA_MPS_PIPE_DIRECTORY") && !ContainsSubstring("shape"));
}
