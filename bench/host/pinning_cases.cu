// A large, unaligned vector, pinned and copied both ways.
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/logical.h>
#include <thrust/tabulate.h>
#include <unistd.h>

#include <cdp/thrust.cuh>
#include <iostream>

#include "../common/cases.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

using word = std::uint64_t;
constexpr std::size_t bytes = std::size_t{7} << 30;
constexpr std::size_t count = bytes / sizeof(word);

template <int Seed>
struct pattern {
  __host__ __device__ word operator()(std::size_t i) const { return support::random_bits(Seed, i); }
};
using upward = pattern<1>;
using downward = pattern<2>;

struct holds_upward {
  const word* words;
  __device__ bool operator()(std::size_t i) const { return words[i] == upward{}(i); }
};

/// The vector goes up into one buffer, and other data comes down from another, so that neither copy
/// can pass by doing nothing.
class round_trip {
 public:
  explicit round_trip(cudaStream_t stream) : stream_(stream) {
    thrust::tabulate(leaving_.begin(), leaving_.end(), downward{});
  }

  void poison() {
    support::parallel_for(count, [&](std::size_t i) { host()[i] = upward{}(i); });
    cdp::check(cudaMemset(arriving_.data(), 0xff, bytes));
  }

  bool verify() {
    std::atomic<bool> came_down{true};
    support::parallel_for(count, [&](std::size_t i) {
      if (host()[i] != downward{}(i)) came_down = false;
    });
    const thrust::counting_iterator<std::size_t> first(0);
    return came_down &&
           thrust::all_of(thrust::device, first, first + count, holds_upward{arriving_.data()});
  }

  void unpin() {
    region_ = {};
    whole_ = {};
  }

  void pin_in_segments() { region_ = cdp::pinned_region(host(), bytes); }

  void pin_whole() {
    cdp::check(cudaHostRegister(host(), bytes, cudaHostRegisterDefault));
    *whole_.out() = host();
  }

  void copy_segments() {
    region_.copy_to_device_async(arriving_, 0, bytes, stream_);
    region_.copy_from_device_async(0, leaving_, bytes, stream_);
    cdp::check(cudaStreamSynchronize(stream_));
  }

  void copy_whole() {
    cdp::check(cudaMemcpyAsync(arriving_.data(), host(), bytes, cudaMemcpyHostToDevice, stream_));
    cdp::check(cudaMemcpyAsync(host(), leaving_.data(), bytes, cudaMemcpyDeviceToHost, stream_));
    cdp::check(cudaStreamSynchronize(stream_));
  }

 private:
  /// One word in, so that it is not even aligned as malloc aligns.
  word* host() { return vector_.data() + 1; }

  cudaStream_t stream_;
  std::vector<word> vector_ = std::vector<word>(count + 1);
  cdp::device_buffer<word> arriving_{count};
  cdp::device_buffer<word> leaving_{count};
  cdp::pinned_region region_;
  cdp::detail::owned<void*, cudaHostUnregister> whole_;
};

using step = void (round_trip::*)();

variant pinned_by(const char* name, const std::shared_ptr<round_trip>& trip, bool times_pinning,
                  step pin, step copy) {
  const auto run = [=] {
    if (times_pinning) (*trip.*pin)();
    (*trip.*copy)();
    if (times_pinning) trip->unpin();
  };
  const auto prepare = [=] {
    trip->unpin();
    if (!times_pinning) (*trip.*pin)();
    return true;
  };
  return {name, {{"", run, prepare}}};
}

prepared_case prepare_pinning(bool times_pinning, cudaStream_t stream) {
  const auto ram = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (ram < 2 * bytes || cdp::memory_info(0).free_bytes < 2 * bytes + (std::size_t{1} << 30)) {
    std::cerr << "a pinning case is left out: it takes 14 GiB of RAM, and 15 GiB on the GPU\n";
    return {};
  }
  const auto trip = std::make_shared<round_trip>(stream);
  std::vector<variant> variants{pinned_by(
      "cdpkit", trip, times_pinning, &round_trip::pin_in_segments, &round_trip::copy_segments)};
  if (cdp::detail::is_linux_6_11(cdp::detail::linux_release())) {
    std::cerr << "one whole registration is left out: on Linux 6.11 it would fail, and leak\n";
  } else {
    variants.push_back(
        pinned_by("whole", trip, times_pinning, &round_trip::pin_whole, &round_trip::copy_whole));
  }
  if (times_pinning) {
    variants.push_back(
        pinned_by("pageable", trip, true, &round_trip::unpin, &round_trip::copy_whole));
  }
  return {[=] { trip->poison(); }, [=] { return trip->verify(); }, variants};
}

}  // namespace

std::vector<bench_case> pinning_cases() {
  return {
      {"pinning/copy", [](cudaStream_t stream) { return prepare_pinning(false, stream); }},
      {"pinning/pin-and-copy", [](cudaStream_t stream) { return prepare_pinning(true, stream); }}};
}

}  // namespace bench
