// Random data in random dress must read back as it was, and damaged text must be read or refused.
// Catch2's --rng-seed repeats a run, and CDP_TEST_ROUNDS makes it longer.
#include <algorithm>
#include <catch2/catch_get_random_seed.hpp>
#include <cctype>
#include <cmath>
#include <random>
#include <set>

#include "files.hpp"
#include "support/graphs/graph_file.hpp"
#include "support/points/points.hpp"
#include "support/text/bad_input.hpp"

namespace {

using row = std::vector<std::string>;
using id_pairs = std::set<std::pair<std::uint64_t, std::uint64_t>>;

int rounds() {
  const char* given = std::getenv("CDP_TEST_ROUNDS");
  return given == nullptr ? 500 : std::stoi(given);
}

class dice {
 public:
  std::uint64_t below(std::uint64_t end) { return bits_() % end; }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  std::string one_of(const row& choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937_64 bits_{Catch::getSeed()};
};

/// One way to save a table.
class dress {
 public:
  dress(dice& luck, const row& separators)
      : luck_(&luck),
        separator_(luck.one_of(separators)),
        line_end_(luck.one_of({"\n", "\r\n", "\r"})),
        quote_(luck.one_in(4) ? "\"" : ""),
        text_(luck.one_in(4) ? "\xef\xbb\xbf" : "") {}

  void line(const std::string& text) { text_ += text + line_end_; }

  void fields(const row& fields) {
    std::string text;
    for (const std::string& field : fields) {
      text += (text.empty() ? "" : separator_) + quote_ + field + quote_;
    }
    line(text);
  }

  void perhaps_noise(const std::string& comment) {
    if (luck_->one_in(8)) line(luck_->one_of({"", "  ", comment + " a note, 1 2"}));
  }

  [[nodiscard]] std::string in_any_case(std::string word) const {
    for (char& letter : word) {
      if (luck_->one_in(3)) letter = static_cast<char>(std::toupper(letter));
    }
    return word;
  }

  [[nodiscard]] std::string real(double value) const {
    std::string text = std::to_string(value);
    if (separator_ == ";") std::replace(text.begin(), text.end(), '.', ',');
    return text;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  dice* luck_;
  std::string separator_;
  std::string line_end_;
  std::string quote_;
  std::string text_;
};

const row& any_separator() {
  static const row all{" ", "\t", ",", ", ", ";", "   "};
  return all;
}

struct graph_file {
  std::vector<support::edge> edges;
  std::string text;
};

std::string edge_list(dice& luck, const std::vector<support::edge>& edges) {
  dress out(luck, any_separator());
  const bool has_weights = luck.one_in(2);
  const auto write = [&](row fields, const std::string& weight) {
    if (has_weights) fields.push_back(weight);
    out.fields(fields);
    out.perhaps_noise(luck.one_of({"#", "%"}));
  };
  if (luck.one_in(3)) out.line("A survey of all the links");
  if (luck.one_in(2)) write({out.in_any_case("source"), out.in_any_case("target")}, "weight");
  if (luck.one_in(4)) out.line(std::to_string(edges.size()));
  for (const auto& [from, to] : edges) {
    write({std::to_string(from), std::to_string(to)}, out.real(0.5));
  }
  return out.text();
}

std::string declared_graph(dice& luck, const std::vector<support::edge>& edges, bool is_dimacs) {
  dress out(luck, {" ", "\t", "   "});
  const std::string count = std::to_string(edges.size());
  if (is_dimacs) {
    out.fields({out.in_any_case("p"), "sp", "100", count});
  } else {
    out.line(out.in_any_case("%%matrixmarket matrix coordinate real general"));
    out.perhaps_noise("%");
    out.fields({"100", "100", count});
  }
  for (const auto& [from, to] : edges) {
    row fields{std::to_string(from), std::to_string(to), "7"};
    if (is_dimacs) fields.insert(fields.begin(), out.in_any_case("a"));
    out.fields(fields);
    out.perhaps_noise(is_dimacs ? "c" : "%");
  }
  return out.text();
}

std::string metis_graph(dice& luck, const std::vector<support::edge>& edges) {
  dress out(luck, any_separator());
  const bool has_weights = luck.one_in(2);
  std::vector<row> lists(100);
  for (const auto& [from, to] : edges) {
    for (const auto& [vertex, other] : {std::pair{from, to}, std::pair{to, from}}) {
      lists[vertex - 1].push_back(std::to_string(other));
      if (has_weights) lists[vertex - 1].emplace_back("7");
    }
  }
  out.perhaps_noise("%");
  out.fields({"100", std::to_string(edges.size()), has_weights ? "1" : "0"});
  for (const row& list : lists) {
    out.fields(list);
    if (luck.one_in(8)) out.line("% a note, 1 2");
  }
  return out.text();
}

graph_file random_graph(dice& luck) {
  const std::uint64_t format = luck.below(5);
  const bool is_declared = format < 3;
  const std::uint64_t first = is_declared ? 1 : luck.below(2);
  const std::uint64_t spread = !is_declared && luck.one_in(2) ? 0x9e3779b97f4a7c15 : 1;
  graph_file file;
  // More edges than any small id, so that no first edge could be a line of counts.
  file.edges.resize(110 + luck.below(500));
  for (support::edge& each : file.edges) {
    each = {(first + luck.below(100)) * spread, (first + luck.below(100)) * spread};
  }
  file.text = format == 2   ? metis_graph(luck, file.edges)
              : is_declared ? declared_graph(luck, file.edges, format == 0)
                            : edge_list(luck, file.edges);
  return file;
}

/// Whether `graph` has just `edges`, in both directions.
bool has_just(const support::graph& graph, const std::vector<support::edge>& edges) {
  id_pairs expected;
  for (const support::edge& each : edges) {
    const auto from = graph.row_of(each.from);
    const auto to = graph.row_of(each.to);
    if (!from || !to || (from == to) != (each.from == each.to)) return false;
    if (from != to) expected.insert({{*from, *to}, {*to, *from}});
  }
  id_pairs found;
  for (std::size_t from = 0; from < graph.rows(); ++from) {
    for (unsigned arc = graph.offset()[from]; arc < graph.offset()[from + 1]; ++arc) {
      found.emplace(from, graph.target()[arc]);
    }
  }
  return found == expected && found.size() == graph.target().size();
}

struct point_file {
  std::vector<support::point> points;
  std::string text;
};

point_file random_points(dice& luck) {
  point_file file;
  file.points.resize(1 + luck.below(30));
  const bool has_header = !luck.one_in(3);
  // Without a header, a first row of whole numbers may be refused as a line of counts.
  const bool is_whole = has_header && luck.one_in(2);
  const auto coordinate = [&] {
    return is_whole ? static_cast<double>(luck.below(4))
                    : static_cast<double>(luck.below(20000)) / 64 - 150;
  };
  for (support::point& each : file.points) each = {coordinate(), coordinate()};

  dress out(luck, any_separator());
  const std::size_t width = has_header ? 2 + luck.below(3) : 2;
  const std::size_t turn = has_header ? luck.below(width) : 0;
  const auto write = [&](row fields) {
    fields.resize(width);
    std::rotate(fields.begin(), fields.begin() + static_cast<std::ptrdiff_t>(turn), fields.end());
    out.fields(fields);
    out.perhaps_noise("#");
  };
  if (luck.one_in(3)) out.line("Places that were seen in the survey");
  if (luck.one_in(4)) out.line(std::to_string(file.points.size()));
  if (has_header) {
    const bool is_map = luck.one_in(2);
    write({out.in_any_case(is_map ? "longitude" : "x"), out.in_any_case(is_map ? "latitude" : "y"),
           "height", "name"});
  }
  const auto text = [&](double value) {
    return is_whole ? std::to_string(static_cast<int>(value)) : out.real(value);
  };
  for (const auto& [x, y] : file.points) write({text(x), text(y), "12", "Ay"});
  file.text = out.text();
  return file;
}

std::string damaged(dice& luck, std::string text) {
  text.resize(std::min<std::size_t>(text.size(), 1 + luck.below(400)));
  const row pieces{
      "\"", "\n", "\r", ",", ";", "|",    "\t",    " ",   "#", "%",  "//",
      "-",  ".",  "0",  "'", "x", "\xff", "1e999", "nan", "",  "p ", "18446744073709551615"};
  for (std::uint64_t edits = 1 + luck.below(4); edits != 0; --edits) {
    text.replace(luck.below(text.size() + 1), luck.below(4), luck.one_of(pieces));
  }
  return text;
}

/// On a heap block of just the text's size, so that AddressSanitizer sees a read past its end.
template <class Parse>
void check_is_read_or_refused(const std::string& text, const Parse& parse) {
  CAPTURE(text);
  const std::vector<char> exact(text.begin(), text.end());
  try {
    const bool is_sound = parse(std::string_view(exact.data(), exact.size()));
    CHECK(is_sound);
  } catch (const support::bad_input& error) {
    CHECK(std::string(error.what()).rfind("file, line ", 0) == 0);
  }
}

}  // namespace

TEST_CASE("a random graph reads back from any dress") {
  dice luck;
  for (int round = 0; round < rounds() / 4; ++round) {
    const graph_file written = random_graph(luck);
    CAPTURE(written.text);
    const temporary_file file(written.text);
    REQUIRE(has_just(support::read_graph(file.path()), written.edges));
  }
}

TEST_CASE("random points read back from any dress") {
  dice luck;
  for (int round = 0; round < rounds(); ++round) {
    const point_file written = random_points(luck);
    CAPTURE(written.text);
    const temporary_file file(written.text);
    REQUIRE(support::read_points(file.path()).points == written.points);
  }
}

TEST_CASE("damaged text is read or refused by every reader") {
  const auto is_graph = [](std::string_view text) {
    const support::graph graph = support::parse_graph("file", text);
    return graph.vertices() != 0 && graph.offset().back() == graph.target().size();
  };
  const auto is_points = [](std::string_view text) {
    const std::vector<support::point> points = support::parse_points("file", text).points;
    return !points.empty() && std::all_of(points.begin(), points.end(), [](support::point p) {
      return std::isfinite(p.x) && std::isfinite(p.y);
    });
  };
  dice luck;
  for (int round = 0; round < rounds(); ++round) {
    const std::string whole = luck.one_in(2) ? random_graph(luck).text : random_points(luck).text;
    for (int variant = 0; variant < 8; ++variant) {
      const std::string text = damaged(luck, whole);
      check_is_read_or_refused(text, is_graph);
      check_is_read_or_refused(text, is_points);
    }
  }
}
