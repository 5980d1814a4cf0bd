// On the model alone: the three failures, as users write them and with cdpkit, and the machines
// that differ from the one that runs the other tests.
#include <algorithm>

#include "../model/model.hpp"
#include "mapping.hpp"
#include "runtime.hpp"

using cdp::error_kind;
using violations = std::vector<std::string>;

TEST_CASE_METHOD(with_runtime, "managed memory faults beside a kernel unless it is a buffer") {
  const bool is_concurrent = GENERATE(false, true);
  model::traits().has_concurrent_managed_access = is_concurrent;
  const auto launch_empty_kernel = [] { cdp::launch_kernel(add, {1, 1}, nullptr, nullptr, 0, 0); };

  launch_empty_kernel();
  void* raw = nullptr;
  cdp::check(cudaMallocManaged(&raw, 48 * sizeof(float)));
  *static_cast<volatile float*>(raw) = 1;
  cdp::check(cudaFree(raw));
  CHECK(model::take_violations() ==
        (is_concurrent ? violations{}
                       : violations{"the host touched managed memory while a kernel ran"}));

  launch_empty_kernel();
  cdp::managed_buffer<unsigned> values(48);
  values.on_host()[0] = 1;
  CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  cdp::launch_kernel(add, {1, 1}, nullptr, values, 1, 1);
  CHECK(values.on_host()[0] == 2);
  CHECK(model::take_violations().empty());
  CHECK(model::counts().attachments == (is_concurrent ? 0 : 2));
}

TEST_CASE_METHOD(with_runtime, "a managed buffer is safe if only another GPU lacks concurrency") {
  deny_concurrent_managed_access();
  model::traits().first_gpu_is_concurrent_anyway = true;
  cdp::check(cudaSetDevice(1));
  cdp::launch_kernel(add, {1, 1}, nullptr, nullptr, 0, 0);
  cdp::check(cudaSetDevice(0));

  cdp::managed_buffer<unsigned> values(1);
  values.on_host()[0] = 1;
  cdp::launch_kernel(add, {1, 1}, nullptr, values, 1, 1);
  CHECK(values.on_host()[0] == 2);
  CHECK(model::take_violations().empty());

  cdp::check(cudaSetDevice(1));
  CHECK(cudaStreamQuery(nullptr) == cudaErrorNotReady);
}

TEST_CASE_METHOD(with_runtime, "the model catches a pointer that outlives its view") {
  deny_concurrent_managed_access();
  cdp::managed_buffer<unsigned> values(1);
  unsigned* kept = nullptr;
  {
    const auto device = values.on_device(nullptr);
    kept = device.data();
  }
  cdp::launch_kernel(add, {1, 1}, nullptr, kept, 1, 1);
  cdp::check(cudaDeviceSynchronize());
  CHECK(model::take_violations() ==
        violations{"a stream used managed memory that is not attached to it"});
}

TEST_CASE_METHOD(with_runtime, "a managed buffer refuses another GPU's stream") {
  deny_concurrent_managed_access();
  cdp::managed_buffer<unsigned> values(1);
  values.on_host()[0] = 1;
  {
    const auto device = values.on_device(nullptr);
    cdp::launch_kernel(add, {1, 1}, nullptr, device, 1, 1);
    cdp::check(cudaSetDevice(1));
  }
  require_error(error_kind::cuda, "a live stream of the GPU that was current",
                [&] { (void)values.on_device(nullptr); });
  CHECK(values.on_host()[0] == 2);
  CHECK(cdp::detail::current_device() == 1);
}

TEST_CASE_METHOD(with_runtime, "7 GiB cannot be pinned whole but can as a region") {
  refuse_registrations_over(2 * gibibyte);
  const mapping memory(7 * gibibyte + 16);
  unsigned char* data = memory.data() + 16;
  {
    const cdp::pinned_region region(data, 7 * gibibyte);
    CHECK(region.pinned_bytes() == 7 * gibibyte);
    CHECK(region.segment_count() == 8);
    CHECK(model::counts().largest_registration_tried == gibibyte);

    const std::size_t edge = region.segment_end(5 * gibibyte);
    cdp::device_buffer<unsigned char> device(2);
    data[edge - 1] = 3;
    data[edge] = 4;
    region.copy_to_device(device, edge - 1, 2);
    region.copy_from_device(0, device, 2);
    CHECK(data[0] * 10 + data[1] == 34);
  }
  CHECK(cudaHostRegister(data, 7 * gibibyte, 0) == cudaErrorInvalidValue);
}

TEST_CASE_METHOD(with_runtime, "a host's limit is named and never the GPU's memory") {
  const auto [release, is_named] = GENERATE(table<std::string, bool>({{"6.11.0-9-generic", true},
                                                                      {"6.11", true},
                                                                      {"6.1.11", false},
                                                                      {"6.110.1", false},
                                                                      {"6.12.1", false}}));
  model::traits().linux_release = release;
  model::traits().pinning_limit = 2 * gibibyte + 300 * mebibyte;
  const mapping memory(7 * gibibyte);
  cdp::pinning_options options;
  options.granularity = 4096;
  const cdp::error error = require_error(
      error_kind::cuda, "pinning 1 MiB from offset 2462056448, of 7168 MiB in all, at naive_test",
      [&] { const cdp::pinned_region region(memory, options); });
  CHECK(error.status() == cudaErrorMemoryAllocation);
  CHECK_THAT(error.what(), ContainsSubstring(is_named ? "Linux 6.11 cannot pin over 2 GiB"
                                                      : "its limit on pinned memory"));
  CHECK_THAT(error.what(),
             ContainsSubstring("Nothing was left pinned") && !ContainsSubstring("GPU"));
  CHECK(model::live_resources() == 0);
}

TEST_CASE_METHOD(with_runtime, "a pinned buffer too large for Linux 6.11 points to a region") {
  model::traits().linux_release = "6.11.0";
  refuse_registrations_over(2 * gibibyte);
  const cdp::error error = require_error(error_kind::cuda, "Linux 6.11 cannot pin over 2 GiB", [] {
    const cdp::pinned_buffer<char> buffer(3 * gibibyte);
  });
  CHECK_THAT(error.what(), ContainsSubstring("with a cdp::pinned_region"));
}

TEST_CASE_METHOD(with_runtime, "a region's end waits for each GPU that it copied on") {
  cdp::device_buffer<char> first(100);
  cdp::check(cudaSetDevice(1));
  cdp::device_buffer<char> second(100);
  char memory[100] = {};
  {
    const cdp::pinned_region region(memory, sizeof memory);
    region.copy_to_device_async(second, 0, sizeof memory, nullptr);
    cdp::check(cudaSetDevice(0));
    region.copy_to_device_async(first, 0, sizeof memory, nullptr);
  }
  CHECK(cdp::detail::current_device() == 0);
  cdp::check(cudaSetDevice(1));
  CHECK(cudaStreamQuery(nullptr) == cudaSuccess);
}

TEST_CASE_METHOD(with_runtime, "a partial region copies across the end of what is pinned") {
  model::traits().pinning_limit = 3 * mebibyte + 5;
  const mapping memory(8 * mebibyte);
  cdp::pinning_options options;
  options.allow_partial = true;
  const cdp::pinned_region region(memory, options);
  CHECK(region.pinned_bytes() > 2 * mebibyte);
  CHECK(region.pinned_bytes() <= 3 * mebibyte + 5);
  CHECK(region.why_partial());

  cdp::device_buffer<unsigned> device(memory.size() / sizeof(unsigned));
  std::fill_n(memory.data(), memory.size(), 1);
  region.copy_to_device(device, 0, memory.size());
  cdp::launch_kernel(add, {1, 1}, nullptr, device, device.size(), 0x01010101);
  region.copy_from_device(0, device, memory.size());
  CHECK(std::count(memory.data(), memory.data() + memory.size(), 2) == 8 << 20);
}

TEST_CASE_METHOD(with_runtime, "what a system cannot pin is named") {
  const mapping memory(4 * mebibyte, MAP_SHARED);
  const auto pin = [&] { const cdp::pinned_region region(memory); };
  SECTION("anything") {
    model::traits().can_register = false;
    require_error(error_kind::cuda, "Use a cdp::pinned_buffer", pin);
  }
  SECTION("read-only memory") {
    model::traits().can_register_read_only = false;
    memory.protect(0, PROT_READ);
    require_error(error_kind::cuda, "this GPU cannot pin that", pin);
  }
  SECTION("a shared file for writing") {
    model::traits().can_register_shared_writable = false;
    require_error(error_kind::cuda, "Give a const pointer to pin it for reading", pin);
    const void* as_const = memory.data();
    CHECK(cdp::pinned_region(as_const, memory.size()).pinned_bytes() == memory.size());
  }
}

TEST_CASE_METHOD(with_runtime,
                 "a context for each query runs out of memory and memory_info does not") {
  model::traits().has_nvml = GENERATE(false, true);
  const std::size_t contexts = model::traits().has_nvml ? 0 : 1;
  for (int query = 0; query < 5000; ++query) {
    REQUIRE(cdp::memory_info(0).free_bytes ==
            model::total_bytes(0) - contexts * model::context_bytes);
  }
  CHECK(model::counts().contexts_started == contexts);
  CHECK(model::counts().nvml_starts == 1 - contexts);

  const auto driver = cdp::detail::load_driver();
  std::vector<void*> made;
  int status = 0;
  for (int query = 0; query < 5000 && status == 0; ++query) {
    void* context = nullptr;
    std::size_t free = 0;
    std::size_t total = 0;
    status = driver("cuCtxCreate_v2", &context, 0U, 0);
    if (status != 0) break;
    made.push_back(context);
    status = driver("cuMemGetInfo_v2", &free, &total);
  }
  CHECK(status == cudaErrorMemoryAllocation);
  for (void* context : made) driver("cuCtxDestroy_v2", context);
}

TEST_CASE_METHOD(with_runtime, "a query of another GPU leaves the current one") {
  model::traits().is_mig = GENERATE(false, true);
  cdp::check(cudaSetDevice(0));
  const cdp::memory_status idle = cdp::memory_info(1);
  CHECK(idle.from_nvml);
  CHECK(idle.total_bytes == model::total_bytes(1));
  CHECK(idle.free_bytes == idle.total_bytes);
  CHECK(model::counts().contexts_started == 1);

  cdp::check(cudaSetDevice(1));
  CHECK(cdp::memory_info(0).total_bytes == model::total_bytes(0));
  CHECK(cdp::detail::current_device() == 1);
}

TEST_CASE_METHOD(with_runtime, "with no driver everything says what it needs") {
  model::traits().has_driver = false;
  char byte = 0;
  const std::string needs = "NVIDIA GPU";
  require_error(error_kind::cuda, needs, [] { cdp::memory_info(0); });
  require_error(error_kind::cuda, needs, [] { const cdp::device_buffer<char> buffer(1); });
  require_error(error_kind::cuda, needs, [] { const cdp::managed_buffer<char> buffer(1); });
  require_error(error_kind::cuda, needs, [&] { const cdp::pinned_region region(&byte, 1); });
}
