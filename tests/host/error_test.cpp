#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cdp/detail/executor/fault_text.hpp>
#include <cdp/detail/executor/run_channel.hpp>
#include <cdp/memory.hpp>
#include <set>

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using namespace cdp::detail;

namespace {

fault_report report_of(verb called, problem found) {
  return {found, 3, 0, 41, called, "/src/app/gather.cu", nullptr};
}

}  // namespace

TEST_CASE("a fault says what happened and where and what to do") {
  const cdp::error error =
      to_error(report_of(verb::stage, {cause::shared_pointer, source_operand}), {});
  CHECK(std::string(error.what()) ==
        "stage at gather.cu:41 (wave 3): the source points to shared memory, which a copy cannot "
        "read. Copy it to global memory first, for example to ctx.allocate().");
  CHECK(error.kind() == cdp::error_kind::bad_pointer);
  CHECK(std::string(error.file()) == "/src/app/gather.cu");
  CHECK(error.line() == 41);
  CHECK(error.wave() == 3);
  CHECK(error.status() == cudaSuccess);
  CHECK_FALSE(error.sticky());
}

TEST_CASE("every cause has a message of its own") {
  std::set<std::string> messages;
  const auto last = static_cast<std::size_t>(cause::runtime_failed);
  for (std::size_t what = 0; what <= last; ++what) {
    messages.insert(to_error(report_of(verb::launch, {static_cast<cause>(what), 1, 2}), {}).what());
  }
  CHECK(messages.size() == last + 1);
}

TEST_CASE("a full launch pool keeps CUDA's status and names the remedy") {
  const cdp::error error = to_error(
      report_of(verb::spawn, {cause::runtime_failed, cudaErrorLaunchPendingCountExceeded}), {});
  CHECK(error.status() == cudaErrorLaunchPendingCountExceeded);
  CHECK_THAT(error.what(), ContainsSubstring("run fewer executors"));
}

TEST_CASE("a fault also reports what followed it") {
  fault_setting setting;
  setting.runs_stopped = 2;
  setting.later_status = cudaErrorIllegalAddress;
  const cdp::error error =
      to_error(report_of(verb::fail, {cause::user_failure, static_cast<u64>(-7)}), setting);
  CHECK(error.user_code() == -7);
  CHECK(error.sticky());
  CHECK_THAT(error.what(), ContainsSubstring("stopped after their roots: 2.") &&
                               ContainsSubstring("cudaErrorIllegalAddress"));
}

TEST_CASE("check throws with the status and the caller's line") {
  CHECK_NOTHROW(cdp::check(cudaSuccess));
  const int line = __LINE__ + 2;
  try {
    cdp::check(cudaErrorInvalidValue);
    FAIL("It should have thrown.");
  } catch (const cdp::error& error) {
    CHECK(error.status() == cudaErrorInvalidValue);
    CHECK(error.line() == line);
    CHECK_FALSE(error.sticky());
    CHECK_THAT(error.what(), ContainsSubstring("error_test.cpp:" + std::to_string(line)));
  }
}

TEST_CASE("a long path keeps its end") {
  const std::string path = std::string(1000, 'x') + "/kernel.cu";
  const cdp::error error = to_error({cause::empty_shape}, verb::run_kernel, {path.c_str(), 5});
  CHECK_THAT(error.file(), EndsWith("x/kernel.cu"));
  CHECK_THAT(error.what(), ContainsSubstring("run_kernel at kernel.cu:5: "));
}

TEST_CASE("a GPU that does not exist has a reason") {
  CHECK(cdp::why_no_gpu(-1).has_value());
  CHECK(cdp::why_no_gpu(100000).has_value());
}

TEST_CASE("a driver too old for graphs is named") {
  CHECK_NOTHROW(check_driver_can_capture(12080, {"app.cu", 7}));
  CHECK_THROWS_WITH(check_driver_can_capture(12040, {"app.cu", 7}),
                    ContainsSubstring("app.cu:7 is being captured") &&
                        ContainsSubstring("the driver is for CUDA 12.4") &&
                        ContainsSubstring("Update the driver"));
}
