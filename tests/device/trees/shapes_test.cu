// `explore` and `recurse` against the host's recursion.
#include "shapes.cuh"

namespace {

unsigned scaled(unsigned full, unsigned small, unsigned simulated) {
  return static_cast<unsigned>(sized(full, small, simulated));
}

void require_forest(cdp::executor& gpu, const tree_shape& shape, unsigned trees) {
  CAPTURE(trees, shape.width, shape.depth);
  const device_array<census> explored_at(trees, {9, 9});
  const device_array<census> recursed_at(trees);
  gpu.with_input(shape).run(trees, plant_trees{explored_at.data(), recursed_at.data()});
  gpu.wait();
  std::vector<census> sums;
  std::vector<census> folds;
  count_t tasks = 0;
  for (unsigned i = 0; i < trees; ++i) {
    sums.push_back(explored_on_host(shape, {i, shape.depth}));
    folds.push_back(recursed_on_host(shape, {i, shape.depth}));
    tasks += 2 * sums.back().tasks;
  }
  explored_at.require_equals(sums);
  recursed_at.require_equals(folds);
  CHECK(gpu.statistics().tree_tasks == tasks);
  CHECK(gpu.statistics().launches == 2);
}

/// Each turn's tree has the last one's result in its root.
struct trees_in_turn {
  census* found;
  unsigned turns;

  __device__ void operator()(cdp::team team) const {
    const unsigned depth = team.input<tree_shape>().depth;
    census last{0, 1};
    for (unsigned turn = 0; turn < turns; ++turn) {
      last = team.explore(explored<2>({static_cast<unsigned>(last.hashes), depth}), add_up(), last);
      last = team.recurse(recursed<2>({static_cast<unsigned>(last.hashes), depth}));
    }
    *found = last;
  }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "random trees run each task once, and join in order",
                 "[blocking]") {
  for (unsigned seed = 0; seed < scaled(6, 2, 2); ++seed) {
    require_tree<2>(gpu, {growth::random, 4, scaled(20, 12, 9)}, seed);
    require_tree<2>(gpu, {growth::random, 40, scaled(4, 3, 2)}, seed);
  }
  require_tree<2>(gpu, {growth::random, scaled(1500, 400, 70), 2});
}

TEST_CASE_METHOD(in_both_modes, "a tree's tasks may have any size up to 256 bytes") {
  const tree_shape shape{growth::random, 9, scaled(8, 6, 4)};
  require_tree<7>(gpu, shape);
  require_tree<64>(gpu, shape);
}

TEST_CASE_METHOD(with_gpu, "a tree may be a leaf, a star, a chain or a comb") {
  require_tree<2>(gpu, {growth::full, 0, 0});
  require_tree<2>(gpu, {growth::full, scaled(100000, 5000, 1500), 1});
  require_tree<2>(gpu, {growth::full, 1, scaled(1000000, 2000, 200)});
  require_tree<2>(gpu, {growth::comb, 1, scaled(100000, 1000, 100)});
  require_tree<2>(gpu, {growth::comb, 70, scaled(10000, 100, 20)});
  require_tree<64>(gpu, {growth::full, scaled(100000, 2000, 300), 1});
}

TEST_CASE_METHOD(with_gpu, "every fan-out around the size of a frame or a window joins rightly") {
  for (const unsigned width : {1, 2, 3, 4, 5, 8, 9, 31, 32, 33, 192, 193, 256, 257, 513}) {
    require_tree<2>(gpu, {growth::full, width, width < scaled(600, 40, 10) ? 2U : 1U});
  }
}

TEST_CASE_METHOD(in_both_modes, "all the trees of a wave share one launch") {
  require_forest(gpu, {growth::random, 3, 3}, scaled(1000000, 5000, 150));
  require_forest(gpu, {growth::random, 4, scaled(10, 6, 4)}, scaled(700, 100, 40));
  require_forest(gpu, {growth::random, 4, scaled(19, 11, 8)}, 3);
}

TEST_CASE_METHOD(with_gpu, "trees end with one resident block, and with late ones") {
  ration_blocks(is_simulated ? GENERATE(1, 6) : 1, GENERATE(1, 3000));
  require_tree<2>(gpu, {growth::random, 4, scaled(16, 12, 9)});
  require_forest(gpu, {growth::random, 3, 4}, 300);
}

TEST_CASE_METHOD(gpu_required, "in a small workspace, fewer warps share a tree") {
  cdp::executor gpu = executor_with(GENERATE(mebibyte / 4, 2 * mebibyte));
  require_tree<2>(gpu, {growth::random, 4, scaled(15, 12, 9)});
  require_forest(gpu, {growth::random, 3, 4}, 100);
}

TEST_CASE_METHOD(with_children, "a program's trees return their results, and hold no memory") {
  const tree_shape shape{growth::random, 4, scaled(10, 8, 5)};
  const device_array<census> found(1);
  const auto peak_after = [&](unsigned turns) {
    gpu.with_input(shape).run_program(trees_in_turn{found.data(), turns});
    gpu.wait();
    census last{0, 1};
    for (unsigned turn = 0; turn < turns; ++turn) {
      last = last + explored_on_host(shape, {static_cast<unsigned>(last.hashes), shape.depth});
      last = recursed_on_host(shape, {static_cast<unsigned>(last.hashes), shape.depth});
    }
    found.require_all(last);
    return gpu.statistics().peak_workspace_bytes;
  };
  const std::size_t once = peak_after(1);
  CHECK(peak_after(scaled(300, 10, 4)) < once * 3 / 2);
}
