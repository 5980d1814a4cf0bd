#pragma once

#include <algorithm>
#include <cdp/detail/trace/trace_advice.hpp>
#include <cdp/detail/trace/trace_text.hpp>
#include <cmath>
#include <map>
#include <tuple>

namespace cdp {

namespace detail {

/// The children of one call, on one engine.
struct summary_row {
  std::string label;
  double ns = 0;
  std::uint64_t children = 0;
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;
};

/// Each child's part of its wave. Those that run at the same time share that time equally.
inline std::vector<double> shares_of(const trace_wave& wave) {
  std::vector<std::tuple<std::uint64_t, bool, std::size_t>> edges;
  for (std::size_t i = 0; i < wave.children.size(); ++i) {
    edges.emplace_back(wave.children[i].start_ns, false, i);
    edges.emplace_back(wave.children[i].end_ns, true, i);
  }
  std::sort(edges.begin(), edges.end());

  std::vector<double> shares(wave.children.size());
  double so_far = 0;  // What a child would have had, had it run since the wave began.
  std::uint64_t then = 0;
  int running = 0;
  for (const auto& [now, ends, child] : edges) {
    if (running != 0) so_far += static_cast<double>(now - then) / running;
    then = now;
    shares[child] += ends ? so_far : -so_far;
    running += ends ? -1 : 1;
  }
  return shares;
}

/// Longest first.
inline std::vector<summary_row> rows_of(const trace& recorded) {
  std::map<std::pair<std::size_t, trace_engine>, summary_row> by_call;
  for (const trace_wave& wave : recorded.waves) {
    const std::vector<double> shares = shares_of(wave);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const trace_child& child = wave.children[i];
      summary_row& row = by_call[{child.site, child.engine}];
      row.ns += shares[i];
      row.children += 1;
      row.items += child.items;
      row.bytes += child.bytes;
    }
  }
  std::vector<summary_row> rows;
  for (auto& [key, row] : by_call) {
    const trace_site& site = recorded.sites.at(key.first);
    row.label = call_text(site) + " (" + name_of(key.second) + ")";
    if (!site.body.empty()) row.label += " " + site.body;
    rows.push_back(row);
  }
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.ns > b.ns; });
  return rows;
}

/// Without the time between runs, which is the host's.
inline std::uint64_t time_in_runs(const trace& recorded) {
  std::uint64_t total = 0;
  std::uint64_t then = 0;
  for (const trace_wave& wave : recorded.waves) {
    total += wave.end_ns - (wave.number == 0 ? wave.start_ns : then);
    then = wave.end_ns;
  }
  return total;
}

inline std::string count_text(std::uint64_t count, const char* one, const char* several) {
  return std::to_string(count) + " " + (count == 1 ? one : several);
}

inline std::string table_line(std::initializer_list<std::string> cells, const std::string& label) {
  constexpr std::size_t widths[] = {10, 7, 10, 14};
  std::string line;
  const std::size_t* width = widths;
  for (const std::string& cell : cells) {
    line += std::string(*width > cell.size() ? *width - cell.size() : 1, ' ') + cell;
    ++width;
  }
  return line + "  " + label + "\n";
}

inline std::string table_line(const summary_row& row, std::uint64_t total_ns) {
  const auto rounded = [](double value) { return static_cast<std::uint64_t>(std::llround(value)); };
  const double share = total_ns == 0 ? 0 : row.ns / static_cast<double>(total_ns);
  const std::string amount = row.bytes != 0   ? std::to_string(row.bytes) + " B"
                             : row.items != 0 ? std::to_string(row.items)
                                              : "";
  return table_line(
      {decimal_text(rounded(row.ns / 1000), 3), decimal_text(rounded(share * 1000), 1),
       row.children == 0 ? "" : std::to_string(row.children), amount},
      row.label);
}

}  // namespace detail

/// Lines of text: the totals, where the time went, the usual mistakes, and what was dropped.
inline std::string to_summary(const trace& recorded) {
  using detail::count_text;
  const trace_totals totals = totals_of(recorded);
  const std::uint64_t total_ns = detail::time_in_runs(recorded);
  std::string text = count_text(totals.runs, "run", "runs") + ", " +
                     detail::decimal_text((total_ns + 500) / 1000, 3) +
                     " ms: " + count_text(totals.waves, "wave", "waves") + " (" +
                     std::to_string(totals.resident_waves) + " resident), " +
                     count_text(totals.launches, "launch", "launches") + ", " +
                     count_text(totals.items, "item", "items") + ", " +
                     count_text(totals.kernel_copies + totals.runtime_copies, "copy", "copies") +
                     "\n";

  if (!recorded.waves.empty()) {
    text += detail::table_line({"ms", "%", "children", "items"}, "call (engine) body");
    auto idle_ns = static_cast<double>(total_ns);
    for (const detail::summary_row& row : detail::rows_of(recorded)) {
      text += detail::table_line(row, total_ns);
      idle_ns -= row.ns;
    }
    text += detail::table_line({"scheduling and launching", (std::max)(idle_ns, 0.0)}, total_ns);
  }
  for (const std::string& advice : detail::trace_adviser(recorded).advice()) text += advice + "\n";
  if (recorded.dropped != 0) text += detail::dropped_text(recorded) + "\n";
  return text;
}

}  // namespace cdp
