// The samples' readers, on the host: 100 MB of text in memory, to a graph or a table of points.
#include <memory>

#include "../common/cases.hpp"
#include "support/graphs/graph_file.hpp"
#include "support/points/points.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

constexpr std::size_t text_bytes = 100000000;
constexpr std::uint64_t vertices = 1000000;

struct reading {
  std::string text;
  std::size_t rows = 0;
  std::size_t found = 0;
};

/// `parse` returns how many rows it found.
template <class Row, class Parse>
prepared_case prepare_read(const std::string& header, const Row& row, const Parse& parse) {
  const auto data = std::make_shared<reading>(reading{header});
  while (data->text.size() < text_bytes) data->text += row(data->rows++);
  return {[=] { data->found = 0; },
          [=] { return data->found == data->rows; },
          {{"cdpkit", {{"100 MB", [=] { data->found = parse(data->text); }}}}}};
}

/// Edges in scattered order, no two alike. Multiplying by an odd `spread` keeps ids distinct.
prepared_case prepare_edges(std::uint64_t spread) {
  const auto row = [=](std::uint64_t i) {
    const std::uint64_t from = i * 738197 % vertices;
    const std::uint64_t gap = 1 + i / vertices * 20000 + support::random_bits(1, i) % 20000;
    return std::to_string(from * spread) + '\t' + std::to_string((from + gap) % vertices * spread) +
           '\n';
  };
  return prepare_read(
      "", row, [](const std::string& text) { return support::parse_graph("edges", text).edges(); });
}

prepared_case prepare_points() {
  const auto row = [](std::uint64_t i) {
    return std::to_string(i) + ',' + std::to_string(90 * support::random_unit(1, i)) + ',' +
           std::to_string(-180 * support::random_unit(2, i)) + ",\"Town, North\"\n";
  };
  return prepare_read("code,latitude,longitude,name\n", row, [](const std::string& text) {
    return support::parse_points("points", text).points.size();
  });
}

}  // namespace

std::vector<bench_case> read_cases() {
  return {{"read/edges", [](cudaStream_t) { return prepare_edges(1); }},
          {"read/sparse-ids", [](cudaStream_t) { return prepare_edges(0x9e3779b97f4a7c15); }},
          {"read/points", [](cudaStream_t) { return prepare_points(); }}};
}

}  // namespace bench
