// Graphs whose arcs have a direction and a weight.
#pragma once

#include "support/graphs/graph_file.hpp"
#include "support/matrices/sparse_matrix.hpp"

namespace support {

struct weighted_graph {
  graph shape;         ///< The same with no directions. It knows the vertices' ids.
  sparse_matrix arcs;  ///< Between its rows. Of parallel arcs, only the lightest is kept.
};

/// As `parse_graph`. It also refuses a weight that is negative, or not finite.
weighted_graph parse_weighted_graph(const std::string& name, std::string_view text,
                                    graph_format format = graph_format::automatic);

/// Each edge gets an arc each way, and a weight from 1 to 100. Always the same for the same graph.
weighted_graph with_random_weights(graph shape);

/// The distance of each row from `source`, by Dijkstra's algorithm. Infinite where there is no
/// path.
std::vector<double> reference_distances(const sparse_matrix& arcs, unsigned source);

}  // namespace support
