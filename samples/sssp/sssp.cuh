// Shortest paths by near and far piles, as one program. The inner loop settles all that lies within
// a reach, and the outer one extends it.
#pragma once

#include <cdp/cdp.cuh>

#include "piles.cuh"

namespace sssp {

/// Empties a pile into a spare one, and returns its size.
__device__ inline unsigned take(pile& filled, pile& spare) {
  const pile taken = filled;
  filled = spare;
  spare = taken;
  *filled.size = 0;
  return *taken.size;
}

__device__ inline void find_paths(cdp::team team, const job& given) {
  const search in = given.in;
  const std::size_t n = given.vertices;
  const cdp::scratch_buffer<unsigned> memory = team.scratch<unsigned>(3 * (n + 1));
  const auto pile_at = [&](std::size_t k) { return pile{&memory[k * n], &memory[3 * n + k]}; };
  if (memory.data() == nullptr) return;
  pile near = pile_at(0);
  pile far = pile_at(1);
  pile taken = pile_at(2);
  *near.size = *far.size = 0;
  near.add(given.source);
  team.for_each(n, [=, source = given.source](std::size_t i) { in.reset(i, source); });

  unsigned round = 0;
  for (double reach = given.step;;) {
    while (const std::size_t size = take(near, taken)) {
      ++round;
      team.for_each(
          size * threads_per_vertex, [=, from = taken.vertices](cdp::context ctx, std::size_t i) {
            const unsigned vertex = from[i / threads_per_vertex];
            const unsigned first = in.offset[vertex] + i % threads_per_vertex;
            const unsigned arcs =
                (in.offset[vertex + 1] + threads_per_vertex - 1 - first) / threads_per_vertex;
            ctx.spawn(arcs, [=, distance = in.distance[vertex]](std::size_t k) {
              in.relax(first + k * threads_per_vertex, distance, reach, round, near, far);
            });
          });
    }
    const unsigned size = take(far, taken);
    const double settled = reach;
    const double nearest = team.reduce(
        size, [=](std::size_t i) { return in.beyond(taken.vertices[i], settled); },
        [](double a, double b) { return fmin(a, b); }, HUGE_VAL);
    if (isinf(nearest)) return;
    reach = nearest + given.step;
    team.for_each(size,
                  [=](std::size_t i) { in.split(taken.vertices[i], settled, reach, near, far); });
  }
}

/// Starts the search, and returns at once.
inline void start(cdp::executor& gpu, const job& given) {
  gpu.run_program([given] __device__(cdp::team team) { find_paths(team, given); });
}

}  // namespace sssp
