#pragma once

#include "support/graphs/weighted_graph.hpp"
#include "support/program/sample.hpp"

namespace support {

/// The options that give a sample its graph: FILE, --format, --rmat and --grid.
class graph_options {
 public:
  explicit graph_options(sample& sample, std::uint64_t default_scale = 16);

  /// Reads or generates the graph, and reports its size.
  [[nodiscard]] graph load() const;

  /// The same with directions and weights. A generated graph's weights are random.
  [[nodiscard]] weighted_graph load_weighted() const;

  /// Adds --source, for `source_in`.
  void add_source();

  /// The row of the vertex to start from, whose id it reports.
  [[nodiscard]] unsigned source_in(const graph& loaded) const;

 private:
  void begin() const;
  [[nodiscard]] graph generate() const;
  void report(const graph& loaded) const;

  sample* sample_;
  std::uint64_t default_scale_;
  std::optional<std::string> file_;
  std::string format_ = "auto";
  std::optional<std::uint64_t> rmat_;
  std::optional<std::uint64_t> grid_;
  std::optional<std::uint64_t> source_;
};

}  // namespace support
