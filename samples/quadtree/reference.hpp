// The same tree on the host.
#pragma once

#include <algorithm>
#include <array>

#include "tree.hpp"

namespace quadtree {

/// Halves are taken first, so that nothing overflows. The least size keeps every halving exact.
inline cell bounding_square(const std::vector<point>& points) {
  point low = points.empty() ? point{} : points.front();
  point high = low;
  for (const point p : points) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  return {{low.x / 2 + high.x / 2, low.y / 2 + high.y / 2},
          std::max({high.x / 2 - low.x / 2, high.y / 2 - low.y / 2, 0x1p-900})};
}

inline void grow(host_tree& tree, std::size_t index, const cell& area, unsigned depth,
                 unsigned leaf_points) {
  const auto begin = tree.points.begin() + tree.nodes[index].first;
  const auto end = begin + tree.nodes[index].count;
  if (end - begin <= leaf_points || depth == max_depth || std::equal(begin + 1, end, begin)) {
    std::sort(begin, end);
    return;
  }
  const auto is_left = [&](point p) { return p.x < area.centre.x; };
  const auto middle = std::partition(begin, end, [&](point p) { return p.y < area.centre.y; });
  const std::array edges{begin, std::partition(begin, middle, is_left), middle,
                         std::partition(middle, end, is_left), end};
  const std::size_t children = tree.nodes[index].children = tree.nodes.size();
  for (unsigned i = 0; i < 4; ++i) {
    tree.nodes.push_back({static_cast<unsigned>(edges[i] - tree.points.begin()),
                          static_cast<unsigned>(edges[i + 1] - edges[i]), 0});
  }
  for (unsigned i = 0; i < 4; ++i) {
    grow(tree, children + i, area.quadrant(i), depth + 1, leaf_points);
  }
}

/// The points of each leaf are sorted.
inline host_tree build_on_host(const std::vector<point>& points, unsigned leaf_points) {
  host_tree tree{bounding_square(points), points, {{0, static_cast<unsigned>(points.size()), 0}}};
  grow(tree, 0, tree.area, 0, leaf_points);
  return tree;
}

inline unsigned depth_of(const host_tree& tree, std::size_t index = 0) {
  const std::size_t children = tree.nodes[index].children;
  unsigned depth = 0;
  for (unsigned i = 0; children != 0 && i < 4; ++i) {
    depth = std::max(depth, 1 + depth_of(tree, children + i));
  }
  return depth;
}

/// Whether `found` has the same nodes, and the same points in each leaf, which this sorts.
inline bool matches(const host_tree& expected, host_tree& found, std::size_t expected_index = 0,
                    std::size_t found_index = 0) {
  const host_node& a = expected.nodes[expected_index];
  const host_node& b = found.nodes[found_index];
  if (a.first != b.first || a.count != b.count || (a.children == 0) != (b.children == 0)) {
    return false;
  }
  if (a.children == 0) {
    const auto begin = found.points.begin() + b.first;
    std::sort(begin, begin + b.count);
    return std::equal(begin, begin + b.count, expected.points.begin() + a.first);
  }
  for (unsigned i = 0; i < 4; ++i) {
    if (!matches(expected, found, a.children + i, b.children + i)) return false;
  }
  return true;
}

}  // namespace quadtree
