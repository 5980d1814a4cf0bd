// Ragged calls of transform, scan and select, in the calling thread, in its warp and in tiles,
// against a host loop.
#include <numeric>

#include "affine.cuh"

namespace {

/// Of a row's items, a select keeps none, all, a few or half.
__host__ __device__ bool is_kept(std::size_t row, std::size_t i) {
  const count_t bits = support::random_bits(~row, i);
  return row % 5 != 0 && (row % 5 == 1 || bits % (row % 5 == 2 ? 64 : 2) == 0);
}

__host__ __device__ compose op_of(std::size_t row) { return {2 * static_cast<unsigned>(row) + 1}; }

/// Every `spacing`-th thread has a row. Its output starts at `starts[row]`, a gap after the last.
template <class T>
struct call_each_verb {
  const std::size_t* counts;
  const std::size_t* starts;
  T* mapped;
  T* scanned;
  T* selected;
  T* totals;
  int* kept;
  unsigned spacing;

  __device__ void operator()(cdp::context ctx, std::size_t thread) const {
    if (thread % spacing != 0) return;
    const std::size_t row = thread / spacing;
    const std::size_t count = counts[row];
    const auto map = [row](std::size_t i) { return T(row, i); };
    ctx.transform(count, map, mapped + starts[row]);
    ctx.scan(count, map, op_of(row), T(row, init_item), scanned + starts[row], totals + row);
    ctx.select(
        count, [row](std::size_t i) { return is_kept(row, i); }, map, selected + starts[row],
        kept + row);
  }
};

template <class T>
void check_rows(cdp::executor& gpu, const std::vector<std::size_t>& counts, unsigned spacing) {
  CAPTURE(sizeof(T));
  std::vector<std::size_t> starts{1};
  for (const std::size_t count : counts) starts.push_back(starts.back() + count + count % 3);
  const T guard(0, 0);
  std::vector<T> mapped(starts.back() + 1, guard);
  std::vector<T> scanned = mapped;
  std::vector<T> selected = mapped;
  std::vector<T> totals;
  std::vector<int> kept(counts.size());
  for (std::size_t row = 0; row < counts.size(); ++row) {
    T total(row, init_item);
    for (std::size_t i = 0; i < counts[row]; ++i) {
      const T value(row, i);
      mapped[starts[row] + i] = value;
      scanned[starts[row] + i] = std::exchange(total, op_of(row)(total, value));
      if (is_kept(row, i)) selected[starts[row] + kept[row]++] = value;
    }
    totals.push_back(total);
  }

  const device_array<std::size_t> listed(counts);
  const device_array<std::size_t> placed(starts);
  const device_array<T> found_mapped(mapped.size(), guard);
  const device_array<T> found_scanned(mapped.size(), guard);
  const device_array<T> found_selected(mapped.size(), guard);
  const device_array<T> found_totals(counts.size(), guard);
  const device_array<int> found_kept(counts.size(), -1);
  gpu.run(
      counts.size() * spacing,
      call_each_verb<T>{listed.data(), placed.data(), found_mapped.data(), found_scanned.data(),
                        found_selected.data(), found_totals.data(), found_kept.data(), spacing});
  gpu.wait();
  found_mapped.require_equals(mapped);
  found_scanned.require_equals(scanned);
  found_totals.require_equals(totals);
  found_selected.require_equals(selected);
  found_kept.require_equals(kept);
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "transform, scan and select are right around every threshold") {
  const unsigned spacing = GENERATE(1, 3);
  CAPTURE(strict, spacing);
  if (spacing == 1) keep_warps_whole();
  std::vector<std::size_t> counts(40);
  std::iota(counts.begin(), counts.end(), 0);
  for (const std::size_t edge : {std::size_t{256}, std::size_t{cdp::detail::most_laid_items}}) {
    counts.insert(counts.begin() + 7, {edge - 1, 0, 0, edge, 1, edge + 1});
  }
  for (std::size_t i = 0; i < sized(400, 100, 20); ++i) {
    counts.push_back(support::random_bits(1, i) % (std::size_t{2} << i % sized(14, 14, 8)));
  }
  check_rows<affine<count_t, 8>>(gpu, counts, spacing);

  // Of a chain of tiles, a group and a round.
  for (const std::size_t edge : {std::size_t{16 << 10}, sized(1 << 15, 1 << 15, 5 << 10),
                                 sized(1 << 20, 1 << 16, 2 << 10)}) {
    counts.insert(counts.begin() + 20, {edge - 1, edge, edge + 1});
  }
  check_rows<affine<unsigned>>(gpu, counts, spacing);
  if (is_simulated) counts.erase(counts.begin() + 20, counts.begin() + 27);
  check_rows<affine<byte>>(gpu, counts, spacing);
  check_rows<affine<std::uint16_t, 3>>(gpu, counts, spacing);
}

TEST_CASE_METHOD(with_gpu, "a million ragged calls share one wave") {
  std::vector<std::size_t> counts(sized(1000000, 2000, 200));
  for (std::size_t row = 0; row < counts.size(); ++row) {
    counts[row] = support::random_bits(2, row) % (row % 100 == 0 ? 3000 : 40);
  }
  const unsigned spacing = GENERATE(1, 2);
  check_rows<affine<unsigned>>(gpu, counts, spacing);
  CHECK(gpu.statistics().waves == 1);
}

TEST_CASE_METHOD(with_gpu, "a scan of large values reuses the rows of its board") {
  check_rows<affine<count_t, 8>>(gpu, {sized(600001, 5000, 2200), 0, 300}, 1);
}

TEST_CASE_METHOD(with_gpu, "a scan ends with one resident block") {
  ration_blocks(1, GENERATE(0, 50));
  check_rows<affine<unsigned>>(gpu, {sized(3000000, 100000, 40000), 5000}, 1);
}
