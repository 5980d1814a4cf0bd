// On the model alone: each call of CUDA fails in turn. Whatever then happens, it is a cdp::error or
// the right result, and nothing leaks.
#include <functional>

#include "../model/model.hpp"
#include "mapping.hpp"
#include "runtime.hpp"

namespace {

struct outcomes {
  std::size_t thrown = 0;
  std::size_t survived = 0;
};

outcomes fail_each_call(const std::function<void()>& scenario) {
  const cudaError_t status = GENERATE(cudaErrorMemoryAllocation, cudaErrorUnknown);
  outcomes seen;
  for (std::size_t call = 0;; ++call) {
    CAPTURE(status, call);
    const with_runtime fresh;
    model::fail_call(call, status);
    try {
      scenario();
      if (model::counts().calls <= call) return seen;
      ++seen.survived;
    } catch (const cdp::error& error) {
      REQUIRE(model::counts().calls > call);
      CHECK_FALSE(error.asynchronous());
      ++seen.thrown;
    }
    CHECK(cudaPeekAtLastError() == cudaSuccess);
    cudaDeviceSynchronize();  // Shows any work that was left with memory that is gone.
  }
}

/// As a program would that retries, and goes on with the same objects.
void twice_if_need_be(const std::function<void()>& step) {
  try {
    step();
  } catch (const cdp::error&) {
    step();
  }
}

}  // namespace

TEST_CASE("buffers leak nothing whichever call fails") {
  const outcomes seen = fail_each_call([] {
    cdp::device_buffer<unsigned> device(10);
    cdp::pinned_buffer<unsigned> pinned(10);
    const cdp::managed_buffer<unsigned> managed(10);
    cdp::launch_kernel(add, {1, 1}, nullptr, device, 10, 1);
    pinned = cdp::pinned_buffer<unsigned>(20);
  });
  CHECK(seen.thrown == 10);
  CHECK(seen.survived == 5);
}

TEST_CASE("a managed buffer stays safe and right whichever call fails") {
  const bool is_concurrent = GENERATE(false, true);
  const outcomes seen = fail_each_call([&] {
    model::traits().has_concurrent_managed_access = is_concurrent;
    const own_stream first;
    const own_stream second;
    cdp::managed_buffer<unsigned> values(1);
    values.on_host()[0] = 1;
    for (cudaStream_t stream : {cudaStream_t{first}, cudaStream_t{second}, cudaStream_t{}}) {
      twice_if_need_be([&] { cdp::launch_kernel(add, {1, 1}, stream, values, 1, 10); });
    }
    cdp::launch_kernel(add, {1, 1}, first, nullptr, 0, 0);
    unsigned result = 0;
    twice_if_need_be([&] { result = values.on_host()[0]; });
    CHECK(result == 31);
  });
  CHECK(seen.survived > 20);
}

TEST_CASE("a region leaks nothing whichever call fails") {
  cdp::pinning_options options;
  options.allow_partial = GENERATE(false, true);
  const bool is_read_only = GENERATE(false, true);
  const outcomes seen = fail_each_call([&] {
    refuse_registrations_over(2 * mebibyte);
    const mapping source(5 * mebibyte);
    source.data()[source.size() - 1] = 7;
    if (is_read_only) source.protect(0, PROT_READ);
    const mapping copy(source.size());
    cdp::device_buffer<char> device(source.size());
    const cdp::pinned_region from(source, options);
    const cdp::pinned_region to(copy, options);
    from.copy_to_device_async(device, 0, source.size(), nullptr);
    to.copy_from_device(0, device, source.size());
    CHECK(copy.data()[source.size() - 1] == 7);
  });
  CHECK(seen.thrown > 8);
  CHECK(seen.survived > 8);
}

TEST_CASE("a query leaks nothing whichever call fails") {
  const bool has_nvml = GENERATE(false, true);
  const outcomes seen = fail_each_call([&] {
    model::traits().has_nvml = has_nvml;
    for (int query = 0; query < 2; ++query) {
      const cdp::memory_status status = cdp::memory_info(1);
      CHECK(status.total_bytes == model::total_bytes(1));
    }
    CHECK(model::counts().contexts_started <= 1);
  });
  CHECK(seen.thrown >= 6);
  CHECK(seen.survived > 0);
}
