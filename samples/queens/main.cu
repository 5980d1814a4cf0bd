#include "queens.cuh"
#include "reference.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "support/text/bad_input.hpp"

namespace {

constexpr unsigned largest_count = 18;

void report(support::sample& sample, const queens::placement& placed, unsigned size) {
  const bool is_full = placed.rows == size;
  std::string drawing;
  for (unsigned row = 0; is_full && row < size; ++row) {
    drawing += row == 0 ? " " : "\n ";
    for (unsigned column = 0; column < size; ++column) {
      drawing += column == placed.column[row] ? " Q" : " .";
    }
  }
  sample.report_truth("found", is_full);
  if (is_full) sample.report("board", drawing);
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-queens", "Places N queens so that none attacks another, by explore.");
  std::uint64_t given_size = 12;
  bool first = false;
  sample.option("--size", given_size, 1, queens::largest_size, "The board's side");
  sample.flag("--first", first, "Stop at one solution, and draw it");

  unsigned size = 0;
  std::uint64_t expected = 0;
  const auto on_host = [&] {
    size = static_cast<unsigned>(given_size);
    sample.report("size", size);
    if (first) {
      const queens::placement found = queens::search_on_host(size);
      expected = found.rows == size ? 1 : 0;
      return report(sample, found, size);
    }
    if (size > largest_count) {
      throw support::bad_input("the host would take hours to check a count past size " +
                               std::to_string(largest_count) + ". Give a smaller one, or --first.");
    }
    expected = queens::count_on_host(size);
    sample.report("solutions", expected);
  };
  const auto on_gpu = [&] {
    if (first) {
      cdp::device_buffer<queens::placement> out(1);
      support::run(sample,
                   [&](cdp::executor& gpu) { queens::start_search(gpu, size, out.data()); });
      const queens::placement found = support::to_host(out)[0];
      report(sample, found, size);
      return expected == 0 ? found.rows < size : queens::is_solution(found, size);
    }
    cdp::device_buffer<std::uint64_t> out(1);
    support::run(sample, [&](cdp::executor& gpu) { queens::start_count(gpu, size, out.data()); });
    const std::uint64_t found = support::to_host(out)[0];
    sample.report("solutions", found);
    return found == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
