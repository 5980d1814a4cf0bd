#include <numeric>

#include "staging.cuh"
#include "support/program/device_data.hpp"
#include "support/program/sample.hpp"
#include "support/random.hpp"

int main(int argc, char** argv) {
  support::sample sample(
      "cdp-staging",
      "Stages a message whose length only the device knows, then launches a child on the copy.");
  std::uint64_t length = 1000003;
  sample.option("--length", length, 0, 1U << 28, "Words in the message");

  constexpr unsigned untouched = 0xdeadbeef;
  std::vector<unsigned> source;
  std::vector<unsigned> expected;
  const auto on_host = [&] {
    source.resize(length + length / 4 + 16);
    for (std::size_t i = 0; i < source.size(); ++i) {
      source[i] = static_cast<unsigned>(support::random_bits(1, i)) | 1U;
    }
    source[length] = 0;
    expected.assign(source.size(), untouched);
    for (std::size_t i = 0; source[i] != 0; ++i) expected[i] = source[i] * source[i];
    sample.report("capacity", source.size());
    sample.report("length", length);
    sample.report("checksum",
                  std::accumulate(expected.data(), expected.data() + length, std::uint64_t{0}));
  };

  const auto on_gpu = [&] {
    const cdp::device_buffer<unsigned> device_source = support::to_device(source);
    const auto matches = [&](const char* form, const auto& stage) {
      cdp::device_buffer<unsigned> staged =
          support::to_device(std::vector(source.size(), untouched));
      stage(buffers{device_source.data(), staged.data(), static_cast<unsigned>(source.size())});
      const bool same = support::to_host(staged) == expected;
      sample.report(form, same ? "matches" : "differs");
      return same;
    };
    cdp::device_buffer<cudaError_t> status(1);
    const bool raw =
        matches("raw", [&](const buffers& job) { cdp::check(stage_raw(job, status.data())); });
    const bool with_cdpkit =
        matches("cdpkit", [&](const buffers& job) { stage_with_cdpkit(job, sample); });
    return raw && with_cdpkit;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
