// Packs sequences from a paged cache, such as a language model's, and then pools each one.
#pragma once

#include <cdp/cdp.cuh>

namespace gather {

constexpr unsigned features = 64;
constexpr unsigned page_tokens = 16;

struct alignas(16) token {
  float feature[features];
};

/// In device memory.
struct batch {
  const token* cache;
  const unsigned* page_table;  ///< A row for each sequence: the numbers of its pages in the cache.
  std::size_t table_width;
  const unsigned* first_token;  ///< Of each sequence in `packed`, and then the total.
  token* packed;
  token* pooled;  ///< For each sequence, the largest value of each feature.
};

/// A block for a sequence, and a thread for each feature.
struct pool {
  const token* tokens;
  unsigned count;
  token* result;

  __device__ void operator()(std::size_t /*block*/) const {
    float largest = -INFINITY;
    for (unsigned i = 0; i < count; ++i) largest = fmaxf(largest, tokens[i].feature[threadIdx.x]);
    result->feature[threadIdx.x] = largest;
  }
};

struct pack_sequence {
  __device__ void operator()(cdp::context ctx, std::size_t sequence) const {
    const auto& in = ctx.input<batch>();
    const unsigned count = in.first_token[sequence + 1] - in.first_token[sequence];
    const unsigned* pages = in.page_table + sequence * in.table_width;
    token* packed = in.packed + in.first_token[sequence];

    // The copies of all sequences are one wave, so the kernel engine makes them in one launch.
    ctx.spawn((count + page_tokens - 1) / page_tokens, [=](cdp::context each, std::size_t page) {
      const unsigned first = page * page_tokens;
      const token* source = each.input<batch>().cache + std::size_t{pages[page]} * page_tokens;
      each.stage(packed + first, source, min(page_tokens, count - first) * sizeof(token));
    });
    ctx.then_blocks<features>(1, pool{packed, count, in.pooled + sequence});
  }
};

/// Starts the work, and returns at once.
inline void start(cdp::executor& gpu, const batch& in, std::size_t sequences) {
  gpu.with_input(in).run(sequences, pack_sequence{});
}

}  // namespace gather
