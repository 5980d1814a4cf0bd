// The shape of a quadtree, on the device and on the host.
#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include "support/points/points.hpp"

namespace quadtree {

using support::point;

/// A node is a leaf if it has few enough points, if they are all the same, or at this depth.
constexpr unsigned max_depth = 48;

/// A square.
struct cell {
  point centre;
  double half_side;

  [[nodiscard]] __host__ __device__ unsigned quadrant_of(point p) const {
    return (p.x >= centre.x ? 1 : 0) + (p.y >= centre.y ? 2 : 0);
  }

  [[nodiscard]] __host__ __device__ cell quadrant(unsigned index) const {
    const double half = half_side / 2;
    return {{centre.x + (index % 2 == 1 ? half : -half), centre.y + (index >= 2 ? half : -half)},
            half};
  }
};

/// The points are reordered so that each node's are together.
struct node {
  unsigned first;
  unsigned count;
  node* children;  ///< Four, or null in a leaf.
};

struct host_node {
  unsigned first;
  unsigned count;
  std::size_t children;  ///< The index of the first of four, or 0 in a leaf.
};

struct host_tree {
  cell area;
  std::vector<point> points;
  std::vector<host_node> nodes;  ///< The root is first.
};

}  // namespace quadtree
