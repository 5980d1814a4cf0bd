#include <algorithm>
#include <vector>

#include "mapping.hpp"
#include "runtime.hpp"
#include "support/random.hpp"

using cdp::error_kind;

namespace {

using bytes = std::vector<unsigned char>;

bytes random_bytes(std::size_t count, std::uint64_t seed) {
  bytes values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = support::random_bits(seed, i);
  return values;
}

cdp::pinning_options in_segments_of(std::size_t segment_bytes, std::size_t granularity = 1) {
  cdp::pinning_options options;
  options.segment_bytes = segment_bytes;
  options.granularity = granularity;
  return options;
}

/// Through plain copies of pageable memory, which the region has no part in.
bytes on_device_after(const cdp::pinned_region& region, std::size_t offset, std::size_t count) {
  cdp::device_buffer<unsigned char> device(count);
  region.copy_to_device(device, offset, count);
  bytes arrived(count);
  cdp::check(cudaMemcpy(arrived.data(), device.data(), count, cudaMemcpyDeviceToHost));
  return arrived;
}

/// Also that no byte outside the range changes.
void check_both_ways(const cdp::pinned_region& region, const unsigned char* data,
                     std::size_t offset, std::size_t count) {
  CAPTURE(offset, count);
  bytes expected(data, data + region.size_bytes());
  CHECK((on_device_after(region, offset, count) == bytes(data + offset, data + offset + count)));

  const bytes fresh = random_bytes(count, offset + count);
  cdp::device_buffer<unsigned char> device(count);
  cdp::check(cudaMemcpy(device.data(), fresh.data(), count, cudaMemcpyHostToDevice));
  region.copy_from_device(offset, device, count);
  std::copy(fresh.begin(), fresh.end(), expected.data() + offset);
  CHECK(std::equal(expected.begin(), expected.end(), data));
}

}  // namespace

TEST_CASE_METHOD(with_runtime, "any range of a region copies both ways across its edges") {
  const std::size_t misalignment = GENERATE(0, 1, 4095);
  constexpr std::size_t size = 300001;
  bytes memory = random_bytes(size + misalignment, 1);
  unsigned char* data = memory.data() + misalignment;
  const cdp::pinned_region region(data, size, in_segments_of(GENERATE(10007, 100000)));
  CHECK(region.pinned_bytes() == size);
  CHECK(region.segment_count() > 3);
  CHECK_FALSE(region.why_partial());

  const std::size_t edge = region.segment_end(0);
  const std::size_t next = region.segment_end(edge);
  for (const std::size_t begin : {std::size_t{0}, edge - 1, edge, edge + 1}) {
    for (const std::size_t end : {edge + 2, next - 1, next, next + 1, size}) {
      check_both_ways(region, data, begin, end - begin);
    }
  }
  check_both_ways(region, data, size, 0);
}

TEST_CASE_METHOD(with_runtime, "a plain copy over an edge fails and one up to it does not") {
  bytes memory(200000);
  const cdp::pinned_region region(memory, in_segments_of(100000));
  cdp::device_buffer<unsigned char> device(memory.size());
  const std::size_t edge = region.segment_end(0);
  CHECK(cudaMemcpy(device.data(), memory.data(), edge, cudaMemcpyHostToDevice) == cudaSuccess);
  CHECK(cudaMemcpy(device.data(), memory.data(), edge + 1, cudaMemcpyHostToDevice) ==
        cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST_CASE_METHOD(with_runtime, "a refused segment is halved and no record lies in two") {
  const std::size_t granularity = GENERATE(1, 24, 4096, 1500000);
  bytes memory = random_bytes(9 * mebibyte + 5, 2);
  refuse_registrations_over(2 * mebibyte);
  const cdp::pinned_region region(memory, in_segments_of(gibibyte, granularity));
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  CHECK(region.pinned_bytes() == memory.size());
  for (std::size_t edge = 0; edge < memory.size(); edge = region.segment_end(edge)) {
    CHECK(edge % granularity == 0);
    CHECK(region.segment_end(edge) - edge <= 2 * mebibyte);
    CHECK(is_pinned(&memory[edge]));
  }
  check_both_ways(region, memory.data(), 7, memory.size() - 7);
}

TEST_CASE_METHOD(with_runtime, "a region that cannot be pinned may stay pageable") {
  bytes memory = random_bytes(3 * mebibyte, 3);
  refuse_registrations_over(1000);
  require_error(error_kind::cuda, "set pinning_options::allow_partial",
                [&] { const cdp::pinned_region region(memory); });
  cdp::pinning_options options;
  options.allow_partial = true;
  const cdp::pinned_region region(memory, options);
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  CHECK(region.pinned_bytes() == 0);
  CHECK_THAT(region.why_partial().value_or(""),
             ContainsSubstring("from offset 0, of 3 MiB in all"));
  check_both_ways(region, memory.data(), 1, memory.size() - 1);
}

TEST_CASE_METHOD(with_runtime, "a read-only mapping is pinned and only copied from") {
  const mapping memory(3 * mebibyte);
  const bytes expected = random_bytes(memory.size(), 4);
  std::copy(expected.begin(), expected.end(), memory.data());
  memory.protect(GENERATE(0, 2 * mebibyte), PROT_READ);
  const unsigned char* as_const = memory.data();
  const cdp::pinned_region region =
      GENERATE(false, true) ? cdp::pinned_region(memory, in_segments_of(mebibyte))
                            : cdp::pinned_region(as_const, memory.size(), in_segments_of(mebibyte));
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  CHECK(region.pinned_bytes() == memory.size());
  CHECK((on_device_after(region, 0, memory.size()) == expected));
  const cdp::device_buffer<char> device(1);
  require_error(error_kind::bad_argument, "the region is read-only",
                [&] { region.copy_from_device(0, device, 1); });
}

TEST_CASE_METHOD(with_runtime, "a region that runs past its memory is rolled back") {
  const mapping memory(4 * mebibyte);
  memory.protect(3 * mebibyte, PROT_NONE);
  cdp::pinning_options options = in_segments_of(2 * mebibyte, 4096);
  options.allow_partial = GENERATE(false, true);
  const cdp::error error =
      require_error(error_kind::cuda, "pinning 2 MiB from offset 2097152, of 4 MiB in all, at ",
                    [&] { const cdp::pinned_region region(memory, options); });
  CHECK_THAT(error.what(), ContainsSubstring("From offset 3145728 on it is not readable"));
  CHECK_FALSE(is_pinned(memory.data()));
}

TEST_CASE_METHOD(with_runtime, "memory that CUDA knows already is refused and left as it was") {
  bytes memory(300000);
  const cdp::pinned_region first(&memory[250000], 100);
  cdp::pinned_buffer<char> pinned(100);
  cdp::device_buffer<char> device(100);
  const std::string words = "pinned already, or is CUDA's own memory";
  require_error(error_kind::cuda, words,
                [&] { const cdp::pinned_region region(memory, in_segments_of(100000)); });
  require_error(error_kind::cuda, words,
                [&] { const cdp::pinned_region region(pinned.data(), 9); });
  require_error(error_kind::cuda, words,
                [&] { const cdp::pinned_region region(device.data(), 9); });
  CHECK_FALSE(is_pinned(memory.data()));
  CHECK(is_pinned(&memory[250000]));
}

TEST_CASE_METHOD(with_runtime, "a region's end waits for its copies and unpins") {
  const own_stream stream;
  std::vector<unsigned> memory(100000, 7);
  cdp::managed_buffer<unsigned> device(memory.size());
  cdp::pinned_region region(memory, in_segments_of(100000));
  region.copy_to_device_async(device, 0, 400000, stream);
  cdp::launch_kernel(add_late, {1, 1}, stream, device, device.size(), 1);
  region.copy_from_device_async(0, device, 400000, stream);
  cdp::pinned_region moved = std::move(region);
  CHECK(is_pinned(memory.data()));
  moved = {};
  CHECK(std::count(memory.begin(), memory.end(), 8) == 100000);
  CHECK_FALSE(is_pinned(memory.data()));
  CHECK_FALSE(is_pinned(&memory.back()));
}

TEST_CASE_METHOD(with_runtime, "bad arguments of a region are refused") {
  bytes memory(1000);
  const auto refused = [](const char* words, const auto& call) {
    require_error(error_kind::bad_argument, words, call);
  };
  const auto pinning = [](void* data, std::size_t size, cdp::pinning_options options = {}) {
    return [=] { const cdp::pinned_region region(data, size, options); };
  };
  refused("a null pointer", pinning(nullptr, 1));
  refused("a negative size", pinning(memory.data(), -1));
  refused("bad segment size", pinning(memory.data(), 1, in_segments_of(0)));
  refused("bad segment size", pinning(memory.data(), 1, in_segments_of(gibibyte + 1)));
  refused("bad granularity", pinning(memory.data(), 1, in_segments_of(10, 0)));
  refused("bad granularity", pinning(memory.data(), 1, in_segments_of(10, 11)));
  CHECK_NOTHROW(pinning(nullptr, 0)());

  const cdp::pinned_region region(memory);
  cdp::device_buffer<unsigned> device(100);
  refused("asks for 2 bytes from offset 999, but the region has 1000 bytes",
          [&] { region.copy_to_device(device, 999, 2); });
  refused("but the region has", [&] { region.copy_from_device(-1, device, 2); });
  refused("the device's side has 400 bytes", [&] { region.copy_to_device(device, 0, 401); });
  refused("the device's side has 400 bytes", [&] { region.copy_from_device(0, device, 401); });
  refused("a null pointer", [&] { region.copy_to_device(nullptr, 0, 1); });
}
