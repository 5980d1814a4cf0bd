#pragma once

#include "shapes.cuh"

enum class event : std::uint8_t { none, stops, fails, reads_input };

/// A full binary tree, which from a `height` of 60 never ends. Its leaves meet the event.
struct binary {
  int* line;
  std::uint8_t height;
  event at_leaf = event::none;
  unsigned children = 2;  // Of the root.

  __device__ count_t operator()(cdp::branch<binary> tree) const {
    if (height != 0) {
      for (unsigned i = 0; i < children; ++i) {
        tree.fork({line, static_cast<std::uint8_t>(height - 1), at_leaf});
      }
      return 0;
    }
    const auto here = [&](cdp::source_location where = cdp::source_location::current()) {
      atomicExch(line, where.line);
      return where;
    };
    if (at_leaf == event::stops) tree.stop();
    if (at_leaf == event::fails) tree.fail(42, here());
    if (at_leaf == event::reads_input) return tree.input<count_t>(here());
    return 1;
  }
};
