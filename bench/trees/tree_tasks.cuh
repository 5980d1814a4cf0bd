// The benchmark's trees, as cdpkit's tasks.
#pragma once

#include <cdp/cdp.cuh>

#include "tree_shapes.hpp"

namespace bench {

struct add_counts {
  __device__ std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a + b; }
};

struct explored_fibonacci {
  int n;

  __device__ std::uint64_t operator()(cdp::branch<explored_fibonacci> tree) const {
    if (n < 2) return n;
    tree.fork({n - 1});
    tree.fork({n - 2});
    return 0;
  }
};

struct recursed_fibonacci {
  int n;

  __device__ std::uint64_t operator()(cdp::branch<recursed_fibonacci> tree) const {
    if (n < 2) return n;
    tree.fork({n - 1});
    tree.fork({n - 2});
    return 0;
  }

  [[nodiscard]] __device__ static std::uint64_t join(std::uint64_t /*own*/,
                                                     cdp::results<std::uint64_t> terms) {
    return terms[0] + terms[1];
  }
};

/// Item i is Fibonacci's n - i, with a continuation for each call.
struct fibonacci_in_waves {
  int n;
  std::uint64_t* out;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const int own = n - static_cast<int>(i);
    if (own < 2) {
      out[i] = own;
      return;
    }
    auto* terms = ctx.scratch<std::uint64_t>(2);
    if (terms == nullptr) return;
    ctx.spawn(2, fibonacci_in_waves{own - 1, terms});
    ctx.then([terms, sum = out + i] { *sum = terms[0] + terms[1]; });
  }
};

/// With `SerialRows` rows left, a task finishes its board itself.
template <int SerialRows>
struct queens_task {
  board at;

  __device__ std::uint64_t operator()(cdp::branch<queens_task> tree) const {
    if constexpr (SerialRows != 0) {
      if (__popc(at.all ^ at.columns) == SerialRows) {
        __shared__ board stacks[(SerialRows - 1) * cdp::tree_threads];
        return finish_board<cdp::tree_threads>(at, stacks + threadIdx.x);
      }
    }
    if (at.is_full()) return 1;
    for (unsigned open = at.open(); open != 0; open &= open - 1) {
      tree.fork({at.with(open & (0 - open))});
    }
    return 0;
  }
};

struct uneven_task {
  uneven_node at;

  __device__ std::uint64_t operator()(cdp::branch<uneven_task> tree) const {
    for (unsigned i = 0; i < at.children(); ++i) tree.fork({at.child(i)});
    return 1;
  }
};

}  // namespace bench
