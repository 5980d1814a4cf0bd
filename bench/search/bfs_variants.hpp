// Breadth-first search without dynamic parallelism.
#pragma once

#include <cstddef>

#include "../common/cases.hpp"

namespace bench {

/// In device memory.
struct bfs_job {
  const unsigned* offset;
  const unsigned* target;
  int* level;
  std::size_t rows;
  unsigned source;
};

variant bfs_host_loop(const bfs_job& job, cudaStream_t stream);
variant bfs_batched(const bfs_job& job, cudaStream_t stream);
variant bfs_cooperative(const bfs_job& job, cudaStream_t stream);

/// The host loop of a search that turns between pushing and pulling.
variant bfs_turning(const bfs_job& job, cudaStream_t stream);

}  // namespace bench
