// The sample's tree with raw launches: a block for each node, and a child of four blocks for each
// node that is split.
#include <memory>

#include "../common/launch_pool.hpp"
#include "gallery_variants.hpp"

namespace bench {
namespace {

using quadtree::cell;
using quadtree::node;
using support::point;

struct raw_job {
  point* points;
  point* spare;
  node* pool;
  unsigned* used;
  unsigned leaf_points;
};

__host__ __device__ unsigned threads_for(unsigned points) {
  return points > 8192 ? 1024 : points > 512 ? 256 : 32;
}

/// Counts a node's points into `counts`, and says whether any two differ.
__device__ bool take_census(const point* from, unsigned count, const cell& area, unsigned* counts) {
  if (threadIdx.x < 4) counts[threadIdx.x] = 0;
  __syncthreads();
  unsigned own[4]{};
  bool differs = false;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    for (unsigned k = 0; k < 4; ++k) own[k] += area.quadrant_of(from[i]) == k ? 1 : 0;
    differs = from[i] != from[0] || differs;
  }
  for (unsigned k = 0; k < 4; ++k) atomicAdd(&counts[k], own[k]);
  return __syncthreads_or(differs ? 1 : 0) != 0;
}

__global__ void __launch_bounds__(1024)
    build(raw_job job, node* nodes, cell parent, unsigned depth) {
  __shared__ unsigned next[4];
  node& self = nodes[blockIdx.x];
  const unsigned count = self.count;
  const cell area = depth == 0 ? parent : parent.quadrant(blockIdx.x);
  const point* from = (depth % 2 == 0 ? job.points : job.spare) + self.first;
  point* to = (depth % 2 == 0 ? job.spare : job.points) + self.first;
  if (count <= job.leaf_points || depth == quadtree::max_depth ||
      !take_census(from, count, area, next)) {
    for (unsigned i = threadIdx.x; depth % 2 == 1 && i < count; i += blockDim.x) to[i] = from[i];
    return;
  }
  unsigned largest = 0;
  if (threadIdx.x == 0) {
    self.children = job.pool + atomicAdd(job.used, 4);
    for (unsigned k = 0, first = 0; k < 4; ++k) {
      const unsigned in_child = next[k];
      self.children[k] = {self.first + first, in_child, nullptr};
      next[k] = first;
      first += in_child;
      largest = max(largest, in_child);
    }
  }
  __syncthreads();
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    const point p = from[i];
    to[atomicAdd(&next[area.quadrant_of(p)], 1)] = p;
  }
  __syncthreads();
  // Children that are all leaves, and already in place, need no launch.
  if (threadIdx.x != 0 || (largest <= job.leaf_points && depth % 2 == 1)) return;
  build<<<4, threads_for(largest), 0, cudaStreamFireAndForget>>>(job, self.children, area,
                                                                 depth + 1);
}

__global__ void start_tree(raw_job job, node* root, unsigned count) {
  *root = {0, count, nullptr};
  *job.used = 0;
}

}  // namespace

variant quadtree_raw_cdp(point* points, point* spare, unsigned leaf_points, node* root,
                         const quadtree::host_tree& expected, cudaStream_t stream) {
  const std::size_t nodes = expected.nodes.size();
  const auto pool = std::make_shared<cdp::device_buffer<node>>(nodes);
  const auto used = std::make_shared<cdp::device_buffer<unsigned>>(1);
  const auto run = [=, area = expected.area, count = expected.nodes[0].count] {
    const raw_job job{points, spare, pool->data(), used->data(), leaf_points};
    start_tree<<<1, 1, 0, stream>>>(job, root, count);
    build<<<1, threads_for(count), 0, stream>>>(job, root, area, 0);
  };
  return {"raw-cdp", {{"", run, [=] { return size_pool_for(nodes / 4); }}}, true};
}

}  // namespace bench
