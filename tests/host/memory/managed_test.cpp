#include <algorithm>

#include "runtime.hpp"

using cdp::error_kind;

namespace {

struct on_both_kinds : with_runtime {
  on_both_kinds() {
    if (GENERATE(false, true)) deny_concurrent_managed_access();
  }
};

cdp::managed_buffer<unsigned> filled_with(unsigned value) {
  cdp::managed_buffer<unsigned> buffer(48);
  const auto host = buffer.on_host();
  std::fill(host.begin(), host.end(), value);
  return buffer;
}

void check_all(const cdp::managed_buffer<unsigned>& buffer, unsigned value) {
  const auto host = buffer.on_host();
  CHECK(std::count(host.begin(), host.end(), value) == 48);
}

template <class View, class = void>
constexpr bool gives_pointer = false;
template <class View>
constexpr bool gives_pointer<View, std::void_t<decltype(std::declval<View>().data())>> = true;

static_assert(gives_pointer<cdp::host_view<int>&> && !gives_pointer<cdp::host_view<int>>);
static_assert(gives_pointer<cdp::device_view<int>&> && !gives_pointer<cdp::device_view<int>>);
static_assert(!gives_pointer<cdp::managed_buffer<int>&>);

}  // namespace

TEST_CASE_METHOD(on_both_kinds, "a loop allocates and writes managed memory while a kernel runs") {
  for (unsigned turn = 0; turn < 50; ++turn) {
    cdp::launch_kernel(add, {1, 1}, nullptr, nullptr, 0, 0);
    check_all(filled_with(turn), turn);
  }
}

TEST_CASE_METHOD(on_both_kinds, "a host view waits for the kernels of any kind of stream") {
  const own_stream created;
  cdp::managed_buffer<unsigned> values = filled_with(0);
  unsigned expected = 0;
  for (cudaStream_t stream :
       {cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread, cudaStream_t{created}}) {
    cdp::launch_kernel(add_late, {1, 1}, stream, values, values.size(), 3);
    check_all(values, expected += 3);
  }
}

TEST_CASE_METHOD(on_both_kinds, "a host view waits for no work that came after or beside") {
  const own_stream stream;
  const own_stream unrelated;
  cudaStream_t busy = GENERATE(false, true) ? stream : unrelated;
  cdp::pinned_buffer<unsigned> flag(1);
  cdp::managed_buffer<unsigned> values = filled_with(1);
  // CUDA waits for the whole GPU when it first loads a kernel.
  flag[0] = 1;
  cdp::launch_kernel(wait_for_flag, {1, 1}, busy, flag, 1, 0);
  cdp::check(cudaStreamSynchronize(busy));
  flag[0] = 0;

  cdp::launch_kernel(add_late, {1, 1}, stream, values, values.size(), 3);
  cdp::launch_kernel(wait_for_flag, {1, 1}, busy, flag, 1, 0);
  check_all(values, 4);
  const cdp::managed_buffer<unsigned> another = filled_with(9);
  check_all(another, 9);
  CHECK(cudaStreamQuery(busy) == cudaErrorNotReady);
  *static_cast<volatile unsigned*>(flag.data()) = 1;
}

TEST_CASE_METHOD(on_both_kinds, "a second stream waits for the first one's turn") {
  const own_stream first;
  const own_stream second;
  cdp::managed_buffer<unsigned> values = filled_with(0);
  for (int turn = 0; turn < 3; ++turn) {
    cdp::launch_kernel(add_late, {1, 1}, first, values, values.size(), 10);
    cdp::launch_kernel(add, {1, 1}, second, values, values.size(), 1);
  }
  check_all(values, 33);
}

TEST_CASE_METHOD(on_both_kinds, "a device view covers all its kernels and outlasts its stream") {
  cdp::managed_buffer<unsigned> values = filled_with(0);
  {
    const own_stream stream;
    const auto device = values.on_device(stream);
    cdp::launch_kernel(add_late, {1, 1}, stream, device.data(), device.size(), 1);
    cdp::launch_kernel(add_late, {1, 1}, stream, values, values.size(), 10);
    cdp::launch_kernel(add_late, {1, 1}, stream, device, device.size(), 100);
  }
  check_all(values, 111);
}

TEST_CASE_METHOD(on_both_kinds, "a view keeps the memory of a buffer that is gone") {
  const auto host = filled_with(5).on_host();
  CHECK(host[47] == 5);
}

TEST_CASE_METHOD(on_both_kinds, "views out of turn are refused with the place of the open one") {
  const own_stream stream;
  cdp::managed_buffer<unsigned> values = filled_with(2);
  const auto here = cdp::source_location::current();
  const std::string opened = ", opened at " + place_of(here) + ". End that view's scope first.";
  const auto launch = [&] { cdp::launch_kernel(add, {1, 1}, nullptr, values, values.size(), 1); };
  {
    auto first = values.on_host(here);
    const auto moved = std::move(first);
    check_all(values, 2);
    require_error(error_kind::bad_argument, "a host view" + opened, launch);
  }
  {
    const auto device = values.on_device(stream, here);
    require_error(error_kind::bad_argument, "a device view" + opened,
                  [&] { check_all(values, 2); });
    require_error(error_kind::bad_argument, "a view for another stream" + opened, launch);
    require_error(error_kind::bad_argument, "was given a device view for another stream",
                  [&] { cdp::launch_kernel(add, {1, 1}, nullptr, device, 1, 1); });
  }
  launch();
  check_all(values, 3);
}

TEST_CASE_METHOD(on_both_kinds, "a device view is refused in a capture") {
  const own_stream stream;
  cdp::managed_buffer<unsigned> values = filled_with(2);
  cdp::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  require_error(error_kind::bad_argument, "Open a device view before the capture",
                [&] { (void)values.on_device(stream); });
  cdp::detail::owned<cudaGraph_t, cudaGraphDestroy> graph;
  cdp::check(cudaStreamEndCapture(stream, graph.out()));
  check_all(values, 2);
}
