#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cdp/memory.hpp>
#include <numeric>

#include "staging.cuh"
#include "support/random.hpp"
#include "support/sample.hpp"

int main(int argc, char** argv) {
  support::sample sample(
      "cdp-staging",
      "Stages a message whose length only the device knows, then launches a child on the copy.");
  std::optional<std::uint64_t> length = 1000003;
  sample.option("--length", length, 0, 1U << 28, "Words in the message (default 1000003)");

  constexpr unsigned untouched = 0xdeadbeef;
  thrust::host_vector<unsigned> source;
  thrust::host_vector<unsigned> expected;
  const auto on_host = [&] {
    source.resize(*length + *length / 4 + 16);
    for (std::size_t i = 0; i < source.size(); ++i) {
      source[i] = static_cast<unsigned>(support::random_bits(1, i)) | 1U;
    }
    source[*length] = 0;
    expected.assign(source.size(), untouched);
    for (std::size_t i = 0; source[i] != 0; ++i) expected[i] = source[i] * source[i];
    sample.report("capacity", source.size());
    sample.report("length", *length);
    sample.report("checksum",
                  std::accumulate(expected.data(), expected.data() + *length, std::uint64_t{0}));
  };

  const auto on_gpu = [&] {
    const thrust::device_vector<unsigned> device_source = source;
    const auto matches = [&](const char* form, const auto& stage) {
      thrust::device_vector<unsigned> staged(source.size(), untouched);
      stage(buffers{device_source.data().get(), staged.data().get(),
                    static_cast<unsigned>(source.size())});
      const bool same = thrust::host_vector<unsigned>(staged) == expected;
      sample.report(form, same ? "matches" : "differs");
      return same;
    };
    thrust::device_vector<cudaError_t> status(1);
    const bool raw = matches(
        "raw", [&](const buffers& job) { cdp::check(stage_raw(job, status.data().get())); });
    return matches("cdpkit", stage_with_cdpkit) && raw;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
