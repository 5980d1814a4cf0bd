// Pins a large vector, and copies it to the GPU and back. One cudaHostRegister of it all fails on
// Linux 6.11 from 2 GiB on, and on Windows past half of RAM.
#include <cdp/memory.hpp>
#include <vector>

#include "support/program/sample.hpp"
#include "support/random.hpp"

namespace {

using word = std::uint64_t;

__global__ void invert(word* words, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) words[i] = ~words[i];
}

void invert_on_gpu(std::vector<word>& words, support::sample& sample) {
  cdp::device_buffer<word> device(words.size());
  cdp::pinning_options options;
  options.allow_partial = true;  // What the host will not pin is still copied, more slowly.
  const cdp::pinned_region pinned(words, options);

  pinned.copy_to_device(device, 0, pinned.size_bytes());
  cdp::launch_kernel(invert, cdp::cover(words.size(), 256), nullptr, device, words.size());
  pinned.copy_from_device(0, device, pinned.size_bytes());

  sample.report("pinned_bytes", pinned.pinned_bytes());
  sample.report("segments", pinned.segment_count());
  if (const auto reason = pinned.why_partial()) sample.report("why_partial", *reason);
}

/// It depends on each word's place.
word checksum(const std::vector<word>& words, word flipped_bits) {
  word sum = 0;
  for (const word each : words) sum = sum * 31 + (each ^ flipped_bits);
  return sum;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-pinning", "Pins a vector in segments, and copies it both ways.");
  std::uint64_t mebibytes = 1100;
  sample.option("--mib", mebibytes, 0, 1U << 20, "The vector's size in MiB");

  std::vector<word> words;
  const auto on_host = [&] {
    words.resize((mebibytes << 20) / sizeof(word));
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = support::random_bits(1, i);
    sample.report("bytes", words.size() * sizeof(word));
    sample.report("checksum", checksum(words, ~word{0}));
  };
  const auto on_gpu = [&] {
    invert_on_gpu(words, sample);
    sample.report("checksum", checksum(words, 0));
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] != ~support::random_bits(1, i)) return false;
    }
    return true;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
