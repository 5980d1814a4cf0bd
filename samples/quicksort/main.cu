#include <algorithm>

#include "quicksort.cuh"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"

namespace {

using quicksort::key;

std::vector<key> make_keys(std::size_t count, const std::string& pattern) {
  std::vector<key> keys(count);
  for (std::size_t i = 0; i < count; ++i) keys[i] = static_cast<key>(support::random_bits(1, i));
  if (pattern == "sorted") std::sort(keys.begin(), keys.end());
  if (pattern == "reversed") std::sort(keys.rbegin(), keys.rend());
  if (pattern == "equal") std::fill(keys.begin(), keys.end(), 7);
  if (pattern == "few") {
    for (key& each : keys) each = each % 16 * (UINT_MAX / 15);
  }
  return keys;
}

/// Depends on each key and on its place.
std::uint64_t checksum(const std::vector<key>& keys) {
  std::uint32_t sum = 0;
  for (const key each : keys) sum = sum * 31 + each;
  return sum;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-quicksort", "Sorts 32-bit keys, with no host round trip.");
  std::uint64_t count = 1U << 22;
  std::string pattern = "random";
  sample.option("--keys", count, 0, 1U << 31, "How many to sort");
  sample.choice("--pattern", pattern, {"random", "sorted", "reversed", "equal", "few"},
                "What they are like");

  std::vector<key> input;
  std::vector<key> expected;
  const auto on_host = [&] {
    expected = input = make_keys(count, pattern);
    std::sort(expected.begin(), expected.end());
    sample.report("keys", count);
    sample.report("pattern", pattern);
    sample.report("checksum", checksum(expected));
  };
  const auto on_gpu = [&] {
    cdp::device_buffer<key> keys;
    cdp::device_buffer<key> spare(count);
    support::run(sample, [&](cdp::executor& gpu) {
      keys = support::to_device(input);
      quicksort::start(gpu, keys.data(), spare.data(), count);
    });
    const std::vector<key> sorted = support::to_host(keys);
    sample.report("checksum", checksum(sorted));
    return sorted == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
