// From the ids in a file, which may be sparse and 64-bit, to row numbers.
#pragma once

#include "support/graphs/graph.hpp"

namespace support {

/// In order.
std::vector<std::uint64_t> distinct_ids(const std::vector<edge>& edges);

/// Replaces each id in `edges` by its place among the distinct ids, and returns those.
std::vector<std::uint64_t> number_ids(std::vector<edge>& edges);

}  // namespace support
