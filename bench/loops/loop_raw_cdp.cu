// Dynamic parallelism as it is usually written: a child for each long row.
#include "../common/launch_pool.hpp"
#include "loop_variants.cuh"

namespace bench {
namespace {

constexpr unsigned child_items_per_thread = 4;
constexpr std::size_t most_children = 100000;  // At 0.45 µs each, more cannot be the best setting.

__global__ void copy_long_row(float* __restrict__ out, const float* __restrict__ in,
                              unsigned length) {
#pragma unroll
  for (unsigned k = 0; k < child_items_per_thread; ++k) {
    const unsigned j = (blockIdx.x * child_items_per_thread + k) * row_threads + threadIdx.x;
    if (j < length) out[j] = in[j];
  }
}

__global__ void copy_rows(ragged_copy job, unsigned threshold) {
  const unsigned row = blockIdx.x * row_threads + threadIdx.x;
  if (row >= job.rows) return;
  const unsigned begin = job.offset[row];
  const unsigned length = job.offset[row + 1] - begin;
  if (length <= threshold) {
    copy_row(job.out, job.in, begin, begin + length);
  } else {
    const unsigned blocks = (length - 1) / (row_threads * child_items_per_thread) + 1;
    copy_long_row<<<blocks, row_threads, 0, cudaStreamFireAndForget>>>(job.out + begin,
                                                                       job.in + begin, length);
  }
}

}  // namespace

variant loop_raw_cdp(const ragged_copy& job, const std::vector<unsigned>& offset,
                     cudaStream_t stream) {
  variant way{"raw-cdp", {}, true};
  std::size_t previous = most_children + 1;
  for (unsigned threshold = 256; threshold <= 65536; threshold *= 2) {
    std::size_t children = 0;
    for (unsigned row = 0; row < job.rows; ++row) {
      children += offset[row + 1] - offset[row] > threshold ? 1 : 0;
    }
    if (children >= previous) continue;
    previous = children;
    way.settings.push_back(
        {"threshold " + std::to_string(threshold),
         [=] {
           copy_rows<<<(job.rows - 1) / row_threads + 1, row_threads, 0, stream>>>(job, threshold);
         },
         [=] { return size_pool_for(children); }});
  }
  return way;
}

}  // namespace bench
