#include <numeric>

#include "runtime.hpp"

using cdp::error_kind;

namespace {

template <class Buffer>
constexpr bool is_move_only =
    !std::is_copy_constructible_v<Buffer> && !std::is_copy_assignable_v<Buffer> &&
    std::is_nothrow_move_constructible_v<Buffer> && std::is_nothrow_move_assignable_v<Buffer> &&
    std::is_nothrow_destructible_v<Buffer>;

static_assert(is_move_only<cdp::device_buffer<int>> && is_move_only<cdp::pinned_buffer<int>> &&
              is_move_only<cdp::managed_buffer<int>> && is_move_only<cdp::pinned_region>);

template <class Buffer>
void check_moves() {
  Buffer first(10);
  Buffer second(std::move(first));
  Buffer third(3);
  third = std::move(second);
  Buffer& same = third;
  third = std::move(same);
  // NOLINTBEGIN(bugprone-use-after-move): what a move leaves is promised.
  CHECK(first.empty());
  CHECK(second.empty());
  // NOLINTEND(bugprone-use-after-move)
  CHECK(third.size() == 10);
  CHECK(third.size_bytes() == 40);
  cdp::launch_kernel(add, {1, 1}, nullptr, third, third.size(), 1);
  cdp::check(cudaDeviceSynchronize());
}

template <class Buffer>
void check_refuses_negative_count(const std::string& name) {
  const auto here = cdp::source_location::current();
  require_error(error_kind::bad_argument, "the " + name + " at " + place_of(here) + " asks for",
                [&] { const Buffer buffer(-1, here); });
}

}  // namespace

TEST_CASE_METHOD(with_runtime, "values go through a pinned and a device buffer") {
  cdp::pinned_buffer<unsigned> host(1000);
  cdp::device_buffer<unsigned> device(host.size());
  std::iota(host.begin(), host.end(), 0);
  const own_stream stream;
  cdp::launch_kernel(add, {1, 1}, stream, host, host.size(), 10);
  cdp::check(cudaMemcpyAsync(device.data(), host.data(), host.size_bytes(), cudaMemcpyHostToDevice,
                             stream));
  cdp::launch_kernel(add, {1, 1}, stream, device, device.size(), 100);
  cdp::check(cudaMemcpyAsync(host.data(), device.data(), host.size_bytes(), cudaMemcpyDeviceToHost,
                             stream));
  cdp::check(cudaStreamSynchronize(stream));
  CHECK(is_pinned(host.data()));
  CHECK(host[0] == 110);
  CHECK(host[999] == 1109);
}

TEST_CASE_METHOD(with_runtime, "a move leaves an empty buffer") {
  check_moves<cdp::device_buffer<unsigned>>();
  check_moves<cdp::pinned_buffer<unsigned>>();
  check_moves<cdp::managed_buffer<unsigned>>();
}

TEST_CASE_METHOD(with_runtime, "a buffer of no elements holds no memory") {
  cdp::device_buffer<int> device(0);
  cdp::pinned_buffer<int> pinned(0);
  cdp::managed_buffer<int> managed(0);
  const auto view = managed.on_host();
  CHECK(device.data() == nullptr);
  CHECK(pinned.begin() == pinned.end());
  CHECK(view.begin() == view.end());
}

TEST_CASE_METHOD(with_runtime, "a count whose bytes would wrap is refused") {
  check_refuses_negative_count<cdp::device_buffer<double>>("device_buffer");
  check_refuses_negative_count<cdp::pinned_buffer<double>>("pinned_buffer");
  check_refuses_negative_count<cdp::managed_buffer<char>>("managed_buffer");
}

TEST_CASE_METHOD(with_runtime, "a buffer that does not fit names its size") {
  const cdp::error error =
      require_error(error_kind::cuda, "allocating 1073741824 MiB for the device_buffer at ",
                    [] { const cdp::device_buffer<char> buffer(std::size_t{1} << 50); });
  CHECK(error.status() == cudaErrorMemoryAllocation);
  CHECK_THAT(error.what(), ContainsSubstring("its own error, and not sticky. Ask for less"));
}
