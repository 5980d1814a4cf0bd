// Counts cliques by growing them. Each edge points one way, so a clique grows in just one order.
#pragma once

#include <cdp/cdp.cuh>
#include <cub/thread/thread_search.cuh>

namespace cliques {

constexpr unsigned largest_size = 16;

/// The pointers are to device memory.
struct problem {
  const unsigned* offset;
  const unsigned* target;  ///< In order within each row.
  unsigned vertices;
  unsigned size;

  [[nodiscard]] __device__ bool has_arc(unsigned from, unsigned to) const {
    const unsigned* row = target + offset[from];
    const unsigned count = offset[from + 1] - offset[from];
    const unsigned place = cub::LowerBound(row, count, to);
    return place < count && row[place] == to;
  }
};

/// A clique, and a range of the arcs from its last member that may extend it. With no members, the
/// range is of vertices.
struct grow {
  unsigned members[largest_size - 1];
  unsigned size;
  unsigned begin;
  unsigned end;

  /// All of a task's forks wait in the workspace at once, so it halves a longer range.
  static constexpr unsigned longest_range = 16;

  __device__ std::uint64_t operator()(cdp::branch<grow> tree) const {
    if (end - begin > longest_range) {
      const unsigned middle = begin + (end - begin) / 2;
      tree.fork(over(begin, middle));
      tree.fork(over(middle, end));
      return 0;
    }
    const auto& graph = tree.input<problem>();
    std::uint64_t found = 0;
    for (unsigned i = begin; i < end; ++i) {
      const unsigned next = size == 0 ? i : graph.target[i];
      if (!reaches(graph, next)) continue;
      if (size + 1 == graph.size) {
        ++found;
      } else if (graph.offset[next + 1] - graph.offset[next] >= graph.size - size - 1) {
        grow larger = over(graph.offset[next], graph.offset[next + 1]);
        larger.members[larger.size++] = next;
        tree.fork(larger);
      }
    }
    return found;
  }

  [[nodiscard]] __device__ grow over(unsigned first, unsigned last) const {
    grow part = *this;
    part.begin = first;
    part.end = last;
    return part;
  }

  /// Whether the members before the last have an arc to `vertex`.
  [[nodiscard]] __device__ bool reaches(const problem& graph, unsigned vertex) const {
    for (unsigned i = 0; i + 1 < size; ++i) {
      if (!graph.has_arc(members[i], vertex)) return false;
    }
    return true;
  }
};

/// Starts the count, and returns at once.
inline void start(cdp::executor& gpu, const problem& graph, std::uint64_t* count) {
  const auto add = [] __device__(std::uint64_t a, std::uint64_t b) { return a + b; };
  gpu.with_input(graph).explore(grow{{}, 0, 0, graph.vertices}, add, 0, count);
}

}  // namespace cliques
