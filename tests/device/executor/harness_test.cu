// cdp::testing, where it passes. tests/cmake/projects/catch2 has the reports of tests that fail.
#include <cmath>

#include "../fixture.cuh"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using namespace cdp::testing;

constexpr int line_of_check = __LINE__ + 1;
__device__ bool is_small(std::size_t i) { return CDP_CHECK(i < 100); }

__global__ void check_threads() { is_small(threadIdx.x); }

struct check_at_depth {
  unsigned levels;
  unsigned* marks;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (levels == 0 && is_small(i)) ++marks[i];
    if (levels != 0 && i == 0) ctx.spawn(20000, check_at_depth{levels - 1, marks});
  }
};

__global__ void check_seventy_lines() {
  for (int line = 1; line <= 70; ++line) {
    cdp::detail::is_true(false, cdp::detail::file_check_log, "false", __FILE__, line);
  }
}

/// What `matcher` says of a range that it must not match.
template <class Range, class Matcher>
std::string complaint(const Range& range, const Matcher& matcher) {
  CHECK_FALSE(matcher.match(range));
  return matcher.describe();
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "CDP_CHECK reports from any depth, and the run goes on") {
  const device_array<unsigned> marks(100);
  gpu.run(1, check_at_depth{40, marks.data()});
  gpu.wait();
  marks.require_all(1);

  const std::vector<failed_check> failures = checks.take();
  REQUIRE(failures.size() == 1);
  CHECK(failures[0].expression == "i < 100");
  CHECK_THAT(failures[0].file, EndsWith("harness_test.cu"));
  CHECK(failures[0].line == line_of_check);
  CHECK(failures[0].count == 19900);
  CHECK(checks.take().empty());
  require_usable(gpu);
}

TEST_CASE_METHOD(with_gpu, "CDP_CHECK works in a plain kernel, and names the thread") {
  check_threads<<<1, 100>>>();
  CHECK(checks.take().empty());
  check_threads<<<1, 101>>>();
  const std::vector<failed_check> failures = checks.take();
  REQUIRE(failures.size() == 1);
  CHECK(failures[0].thread.x == 100);
  CHECK(failures[0].count == 1);
}

TEST_CASE_METHOD(with_gpu, "failed checks that find no room are still counted") {
  check_seventy_lines<<<2, 64>>>();
  const std::vector<failed_check> failures = checks.take();
  REQUIRE(failures.size() == 65);
  CHECK(failures.front().count == 128);
  CHECK(failures.back().file.empty());
  CHECK(failures.back().count == 6ULL * 128);
}

TEST_CASE_METHOD(with_gpu, "the newest device_checks collects, until it ends") {
  {
    device_checks inner;
    check_threads<<<1, 101>>>();
    CHECK(inner.take().size() == 1);
  }
  CHECK(checks.take().empty());
  check_threads<<<1, 101>>>();
  CHECK(checks.take().size() == 1);
}

TEST_CASE_METHOD(with_gpu, "a failed check outlives the crash that follows it") {
  in_own_process([&] {
    gpu.run(200, [] __device__(std::size_t i) {
      if (!is_small(i)) __trap();
    });
    CHECK(require_fault(gpu).sticky());
    const std::vector<failed_check> failures = checks.take();
    REQUIRE(failures.size() == 1);
    CHECK(failures[0].line == line_of_check);
  });
  require_usable(gpu);
}

TEST_CASE_METHOD(gpu_required, "with nothing to collect it, a failed check is an assert") {
  in_own_process([] {
    check_threads<<<1, 101>>>();
    CHECK(cudaDeviceSynchronize() == cudaErrorAssert);
  });
}

TEST_CASE_METHOD(with_gpu, "range matchers say what differs") {
  const device_array<int> numbers({1, 2, 3, -1});
  const device_values<int> values(numbers.data(), 4);
  CHECK_THAT(values, elements_equal({1, 2, 3, -1}));
  CHECK_THAT(complaint(values, elements_equal({1, 5, 6, -1})),
             EndsWith("[1] is 2, not 5 (2 of 4 differ)"));
  CHECK_THAT(complaint(values, elements_equal({1, 2})), EndsWith("but has 4 elements"));
  CHECK_THAT(complaint(values, all_equal(1)), ContainsSubstring("(3 of 4 differ)"));
  CHECK_FALSE(elements_equal({1ULL, 2ULL, 3ULL, ~0ULL}).match(values));

  const device_array<float> reals({1000, 0, INFINITY, NAN});
  const device_values<float> finite(reals.data(), 2);
  CHECK_THAT(finite, elements_near({1000.5, 1e-4}, 1e-3, 1e-3));
  CHECK_THAT(complaint(finite, elements_near({1000.5, 1e-4}, 1e-3)), ContainsSubstring("[1] is"));
  CHECK_THAT(complaint(device_values<float>(reals.data(), 4),
                       elements_near({INFINITY, 0.0F, INFINITY, NAN}, 1)),
             ContainsSubstring("(2 of 4 differ)"));
}

TEST_CASE_METHOD(with_gpu, "range matchers wait for the GPU, and take buffers") {
  cdp::device_buffer<unsigned> plain(5000);
  cdp::managed_buffer<unsigned> managed(5000);
  const auto view = managed.on_device(gpu.stream());
  gpu.run([a = plain.data(), b = view.data()] __device__(cdp::context ctx) {
    ctx.fill(a, 7, 5000);
    ctx.fill(b, 7, 5000);
  });
  CHECK_THAT(plain, all_equal(7));
  CHECK_THAT(view, elements_equal(plain));
  CHECK(Catch::Detail::stringify(plain) == "{ 7, 7, 7, 7, 7, 7, 7, 7, ... 5000 in all }");
}

TEST_CASE_METHOD(with_gpu, "a fault matcher asks for all that it was given") {
  const device_array<int> line(1);
  gpu.run([here = note_line{line.data()}] __device__(cdp::context ctx) { here(ctx).fail(3); });
  const cdp::error fault = require_fault(gpu);
  const fault_matcher failure = is_fault(cdp::error_kind::user_failure);
  CHECK_THAT(fault, failure.with_code(3).at_line(line.read()[0]).in_wave(0).sticky(false));
  for (const fault_matcher& wrong :
       {failure.with_code(4), failure.at_line(1), failure.in_wave(1), failure.sticky(),
        failure.saying("other words"), failure.with_status(cudaErrorAssert)}) {
    CHECK_FALSE(wrong.with_code(3).match(fault));
  }
  CHECK_THAT(complaint(fault, is_fault(cdp::error_kind::bad_shape)),
             ContainsSubstring("bad_shape (its kind is user_failure)"));
}
