// Breadth-first search as a program: a loop of levels, and a nested loop over each vertex's edges.
#include <cdp/team.cuh>

/// `level` is -1 for every vertex. `order` receives those that are reached, level by level.
__device__ void search(cdp::team team, const int* offset, const int* neighbour, int source,
                       int* level, int* order) {
  int* reached = team.allocate<int>(1);
  *reached = 1;
  order[0] = source;
  level[source] = 0;
  for (int depth = 1, first = 0, end = 1; first < end; ++depth, first = end, end = *reached) {
    team.for_each(end - first, [=](cdp::context ctx, std::size_t i) {
      const int vertex = order[first + i];
      const int* edges = neighbour + offset[vertex];
      ctx.spawn(offset[vertex + 1] - offset[vertex], [=](std::size_t j) {
        if (atomicCAS(&level[edges[j]], -1, depth) == -1) order[atomicAdd(reached, 1)] = edges[j];
      });
    });
  }
}
