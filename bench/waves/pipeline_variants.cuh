// A fixed loop of three short steps: blend neighbours, scramble, and sum for a convergence test.
#pragma once

#include "../common/cases.hpp"

namespace bench {

constexpr unsigned pipeline_items = 1U << 16;
constexpr unsigned pipeline_turns = 1000;

struct pipeline_status {
  unsigned sum;
  unsigned turns;
  bool is_over;  // For the variant `batched`.

  __host__ __device__ void begin_turn() {
    sum = 0;
    ++turns;
  }
  [[nodiscard]] __host__ __device__ bool goes_on() const {
    return sum != 0 && turns < pipeline_turns;
  }
};

struct pipeline {
  unsigned* values;
  unsigned* blended;
  pipeline_status* status;

  __host__ __device__ void blend(std::size_t i) const {
    blended[i] = values[i] + values[(i + 1) % pipeline_items];
  }
  __host__ __device__ void scramble(std::size_t i) const {
    values[i] = (blended[i] ^ blended[i] >> 15) * 0x85ebca6bU + 1;
  }
};

variant pipeline_host_loop(const pipeline& job, cudaStream_t stream);
variant pipeline_batched(const pipeline& job, cudaStream_t stream);
variant pipeline_graph(const pipeline& job, cudaStream_t stream);
variant pipeline_cooperative(const pipeline& job, cudaStream_t stream);

}  // namespace bench
