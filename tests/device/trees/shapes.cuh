// Trees of many shapes, as tasks and as a plain recursion on the host.
#pragma once

#include <functional>

#include "../programs/programs.cuh"

enum class growth : std::uint8_t {
  random,  // Each node has up to `width` children.
  full,  // Each has `width`. With a `depth` of 1, that is a star, and with a `width` of 1 a chain.
  comb,  // Each node of the spine has `width` leaves, and one more child among them.
};

struct node {
  unsigned id;
  unsigned height;  // 0 for a leaf.
};

__host__ __device__ inline count_t hash_of(node at) {
  return support::random_bits(at.id, at.height);
}

/// A run's input.
struct tree_shape {
  growth kind;
  unsigned width;
  unsigned depth;

  [[nodiscard]] __host__ __device__ unsigned children(node at) const {
    if (at.height == 0) return 0;
    if (kind == growth::random) return at.height == depth ? width : hash_of(at) % (width + 1);
    return kind == growth::full ? width : width + 1;
  }

  [[nodiscard]] __host__ __device__ node child(node at, unsigned i) const {
    const bool is_tooth = kind == growth::comb && i != at.id % (width + 1);
    return {static_cast<unsigned>(support::random_bits(hash_of(at), i)),
            is_tooth ? 0 : at.height - 1};
  }
};

/// With a task left out, run twice or changed, the sum of hashes would differ.
struct census {
  count_t tasks;
  count_t hashes;

  __host__ __device__ census operator+(const census& other) const {
    return {tasks + other.tasks, hashes + other.hashes};
  }
  bool operator==(const census& other) const {
    return tasks == other.tasks && hashes == other.hashes;
  }
};

/// Neither associative nor commutative.
__host__ __device__ inline census appended(census earlier, census later) {
  return {earlier.tasks + later.tasks, support::random_bits(earlier.hashes, later.hashes)};
}

struct add_up {
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

/// Folds each node's own census with its children's, in order, and with no recursion.
template <class Fold>
census fold_on_host(const tree_shape& shape, node root, const Fold& fold) {
  struct open_node {
    node at;
    unsigned next;
    census so_far;
  };
  std::vector<open_node> path{{root, 0, {1, hash_of(root)}}};
  for (;;) {
    open_node& last = path.back();
    if (last.next < shape.children(last.at)) {
      const node child = shape.child(last.at, last.next++);
      path.push_back({child, 0, {1, hash_of(child)}});
      continue;
    }
    const census done = last.so_far;
    path.pop_back();
    if (path.empty()) return done;
    path.back().so_far = fold(path.back().so_far, done);
  }
}

inline census explored_on_host(const tree_shape& shape, node root) {
  return fold_on_host(shape, root, std::plus<>());
}

inline census recursed_on_host(const tree_shape& shape, node root) {
  return fold_on_host(shape, root, appended);
}

/// A node in `Words` words, of which those after the first two must arrive unchanged.
template <unsigned Words>
struct padded_node {
  unsigned word[Words];

  __host__ __device__ explicit padded_node(node at) : word{at.id, at.height} {
    for (unsigned i = 2; i < Words; ++i) word[i] = at.id + i;
  }

  [[nodiscard]] __device__ node checked() const {
    node at{word[0], word[1]};
    for (unsigned i = 2; i < Words; ++i) at.id += word[i] == word[0] + i ? 0 : 1;
    return at;
  }

  template <class Task>
  __device__ census grow(const cdp::branch<Task>& tree) const {
    const auto& shape = tree.template input<tree_shape>();
    const node at = checked();
    const unsigned children = shape.children(at);
    for (unsigned i = 0; i < children; ++i) tree.fork(Task(shape.child(at, i)));
    return {1, hash_of(at)};
  }
};

template <unsigned Words>
struct explored : padded_node<Words> {
  __host__ __device__ explicit explored(node at) : padded_node<Words>(at) {}
  __device__ census operator()(cdp::branch<explored> tree) const { return this->grow(tree); }
};

template <unsigned Words>
struct recursed : padded_node<Words> {
  __host__ __device__ explicit recursed(node at) : padded_node<Words>(at) {}
  __device__ census operator()(cdp::branch<recursed> tree) const { return this->grow(tree); }

  [[nodiscard]] __device__ census join(census own, cdp::results<census> children) const {
    own.hashes += own.hashes == hash_of(this->checked()) ? 0 : 1;
    for (const census& child : children) own = appended(own, child);
    return own;
  }
};

/// Item i starts both kinds of tree from node i.
struct plant_trees {
  census* explored_at;
  census* recursed_at;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const node root{static_cast<unsigned>(i), ctx.input<tree_shape>().depth};
    ctx.explore(explored<2>(root), add_up(), {0, 0}, explored_at + i);
    ctx.recurse(recursed<2>(root), recursed_at + i);
  }
};

/// Runs one tree by each verb, with tasks of `Words` words.
template <unsigned Words>
void require_tree(cdp::executor& gpu, const tree_shape& shape, unsigned seed = 1) {
  CAPTURE(Words, shape.kind, shape.width, shape.depth, seed);
  const node root{seed, shape.depth};
  const census all = explored_on_host(shape, root);
  const device_array<census> found(2);
  gpu.with_input(shape).explore(explored<Words>(root), add_up(), {1000, 7}, found.data());
  gpu.wait();
  REQUIRE(gpu.statistics().tree_tasks == all.tasks);
  gpu.with_input(shape).recurse(recursed<Words>(root), found.data() + 1);
  gpu.wait();
  REQUIRE(gpu.statistics().tree_tasks == all.tasks);
  found.require_equals({all + census{1000, 7}, recursed_on_host(shape, root)});
}
