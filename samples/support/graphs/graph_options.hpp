#pragma once

#include "support/graphs/graph.hpp"
#include "support/program/sample.hpp"

namespace support {

/// The options that give a sample its graph: FILE, --format, --rmat and --grid.
class graph_options {
 public:
  explicit graph_options(sample& sample);

  /// Reads or generates the graph, and reports its size.
  [[nodiscard]] graph load() const;

  [[nodiscard]] bool is_rmat() const { return !file_ && !grid_; }

 private:
  [[nodiscard]] graph make() const;

  sample* sample_;
  std::optional<std::string> file_;
  std::string format_ = "auto";
  std::optional<std::uint64_t> rmat_;
  std::optional<std::uint64_t> grid_;
};

}  // namespace support
