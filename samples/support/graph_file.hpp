#pragma once

#include <string>
#include <string_view>

#include "support/graph.hpp"

namespace support {

/// Reads Matrix Market, DIMACS or an edge list, told apart by content. docs/samples.md has the
/// rules. Throws bad_input with the line and the cause.
graph read_graph(const std::string& path);

/// The same for text in memory. `name` is for messages, and its extension for nothing but a
/// refusal.
graph parse_graph(const std::string& name, std::string_view text);

}  // namespace support
