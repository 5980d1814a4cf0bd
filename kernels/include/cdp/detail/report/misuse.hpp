// What the overloads for wrong calls share. With only the right overloads, the compiler would say
// no more than that none matches.
//
// The namespace is their own because their classes are bases, and bring it into argument-dependent
// look-up.
#pragma once

#include <cdp/shape.cuh>

namespace cdp::detail::misuse {

/// Any argument converts to this, and worse than to a right overload's parameter.
struct anything {
  template <class... Values>
  __host__ __device__ anything(const Values&... /*values*/) {}
};

/// No assertion can be reached with a template argument that is no constant. But nvcc 13 lists
/// the overloads that it tried, and so prints this name.
struct a_block_size_must_be_a_constant_so_launch_a_kernel_if_it_is_known_only_at_run_time
    : anything {
  using anything::anything;
};

// An overload is picked by types alone, never by `enable_if_t`: after it evaluates a condition for
// a call, nvcc may give that condition's place to the call's `source_location`.

template <class Count>
struct only_grid {};
template <>
struct only_grid<dim3> {
  using type = int;
};
template <>
struct only_grid<uint3> : only_grid<dim3> {};
template <>
struct only_grid<shape> : only_grid<dim3> {};

template <class Count>
using if_grid = typename only_grid<Count>::type;

template <class MemberPointer>
struct only_valid {
  using type = int;
};

template <class Body>
using if_class = typename only_valid<int Body::*>::type;

// An overload instantiates one of these with a parameter of its own, so only if it is called.

template <int Never>
struct grid_for_count {
  static_assert(
      Never != 0,
      "cdpkit: a count is one number, not a dim3 or a shape; give a cdp::extent{x, y, z}, "
      "and let the body take a cdp::index.");
};

template <int Never>
struct no_block_size {
  static_assert(Never != 0,
                "cdpkit: a block's size is a template argument, as in spawn_blocks<256>(count, "
                "body); for a size known only at run time, launch a kernel of your own.");
};

template <int Never>
struct wrong_blocks {
  static_assert(Never != 0,
                "cdpkit: blocks take a count, a body, and optionally the bytes of dynamic shared "
                "memory, as in spawn_blocks<256>(count, body, bytes).");
};

template <int Never>
struct body_for_kernel {
  static_assert(Never != 0,
                "cdpkit: a kernel is a __global__ function; for a lambda or a functor, use "
                "spawn_blocks, then_blocks or run_blocks.");
};

template <int Never>
struct no_shape {
  static_assert(Never != 0,
                "cdpkit: a launch takes a kernel, with any template arguments named, and then one "
                "shape: {grid, block} in braces, or cdp::cover(count, threads).");
};

template <int Never>
struct wrong_transform {
  static_assert(Never != 0,
                "cdpkit: transform takes (count, map, out), and no input range; let map(i) read "
                "the input.");
};

template <int Never>
struct wrong_scan {
  static_assert(Never != 0,
                "cdpkit: scan takes (count, map, op, init, out), and then optionally a pointer to "
                "its total; a team returns the total instead.");
};

template <int Never>
struct wrong_select {
  static_assert(Never != 0,
                "cdpkit: select takes (count, keep, map, out), and then a pointer to the number "
                "kept; a team returns that number instead.");
};

}  // namespace cdp::detail::misuse
