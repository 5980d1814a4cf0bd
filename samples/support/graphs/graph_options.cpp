#include "support/graphs/graph_options.hpp"

#include <map>

#include "support/graphs/graph_file.hpp"
#include "support/graphs/graph_generators.hpp"
#include "support/text/bad_input.hpp"
#include "support/text/text_file.hpp"

namespace support {
namespace {

const std::map<std::string, graph_format>& formats() {
  static const std::map<std::string, graph_format> named{
      {"auto", graph_format::automatic},      {"matrix-market", graph_format::matrix_market},
      {"dimacs", graph_format::dimacs},       {"metis", graph_format::metis},
      {"edge-list", graph_format::edge_list}, {"adjacency-list", graph_format::adjacency_list}};
  return named;
}

}  // namespace

graph_options::graph_options(sample& sample, std::uint64_t default_scale)
    : sample_(&sample), default_scale_(default_scale) {
  sample.option("FILE", file_, "Matrix Market, DIMACS, METIS, an edge list or an adjacency list");
  std::vector<std::string> names;
  for (const auto& entry : formats()) names.push_back(entry.first);
  sample.choice("--format", format_, names, "The format of FILE");
  sample.option("--rmat", rmat_, 1, max_rmat_scale,
                "Generate an R-MAT graph of 2^N vertices (the default, with N = " +
                    std::to_string(default_scale) + ")");
  sample.option("--grid", grid_, 1, max_grid_side, "Generate a grid of N by N vertices");
}

void graph_options::add_source() {
  sample_->option(
      "--source", source_, 0, UINT64_MAX,
      "The id to start from (default: the smallest; for R-MAT, the one with most edges)");
}

void graph_options::begin() const {
  if (int{file_.has_value()} + int{rmat_.has_value()} + int{grid_.has_value()} > 1) {
    throw bad_input("give only one of FILE, --rmat and --grid.");
  }
  if (!file_ && format_ != "auto") {
    throw bad_input("--format is for a FILE. Give one, or leave it out.");
  }
  if (file_) sample_->protect(*file_);
  sample_->progress().start(file_ ? "reading the graph" : "generating the graph");
}

graph graph_options::generate() const {
  return grid_ ? grid_graph(*grid_) : rmat_graph(rmat_.value_or(default_scale_));
}

void graph_options::report(const graph& loaded) const {
  sample_->report("vertices", loaded.vertices());
  sample_->report("edges", loaded.edges());
  sample_->progress().start("computing on the host");
}

graph graph_options::load() const {
  begin();
  graph loaded = file_ ? read_graph(*file_, formats().at(format_)) : generate();
  report(loaded);
  return loaded;
}

weighted_graph graph_options::load_weighted() const {
  begin();
  weighted_graph loaded =
      file_ ? parse_weighted_graph(*file_, read_text(*file_), formats().at(format_))
            : with_random_weights(generate());
  report(loaded.shape);
  return loaded;
}

unsigned graph_options::source_in(const graph& loaded) const {
  const bool is_rmat = !file_ && !grid_;
  const std::uint64_t id = source_.value_or(is_rmat ? loaded.busiest_id() : loaded.smallest_id());
  const std::optional<unsigned> row = loaded.row_of(id);
  if (!row) {
    throw bad_input("the graph has no vertex " + std::to_string(id) +
                    ". Give --source one of its ids; the smallest is " +
                    std::to_string(loaded.smallest_id()) + ".");
  }
  sample_->report("source", id);
  return *row;
}

}  // namespace support
