// Runs the examples of docs/migrating.md. tests/cmake/projects/cdp1 compiles those that wait as
// they stand.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cdp/synchronize.cuh>
#include <numeric>

#include "../fixture.cuh"

namespace migrating {
#include <migrating_snippets.cuh>

// The examples from before, with their one line changed.
namespace ported {
#define cudaDeviceSynchronize cdp::synchronize  // NOLINT(readability-identifier-naming)
#include <waiting_snippets.cuh>
#undef cudaDeviceSynchronize
}  // namespace ported
}  // namespace migrating

namespace {

std::vector<int> terms_of(std::size_t count) {
  std::vector<int> terms(count);
  for (std::size_t i = 0; i < count; ++i) terms[i] = static_cast<int>(i % 1009);
  return terms;
}

}  // namespace

TEST_CASE_METHOD(gpu_required, "each example that waited ports by one line", "[blocking]") {
  const device_array<float> values(1000, 1 << 30);
  const device_array<float> first(1);
  migrating::ported::halve_and_peek<<<1, 1>>>(values.data(), 1000, first.data());
  first.require_all(1 << 29);
  migrating::halve_and_peek_ported<<<1, 1>>>(values.data(), 1000, first.data());
  first.require_all(1 << 28);
  migrating::ported::halve_until<<<1, 1>>>(values.data(), 1000, 3);
  values.require_all(2);

  const std::vector<int> terms = terms_of(sized(100003, 503));
  const device_array<int> given(terms);
  const device_array<int> sum(1, -1);
  migrating::ported::tree_sum<<<1, 1>>>(given.data(), static_cast<int>(terms.size()), sum.data());
  sum.require_all(std::accumulate(terms.begin(), terms.end(), 0));
}

TEST_CASE_METHOD(in_both_modes, "migrating a convergence loop to a program") {
  const device_array<float> values(1000, 1 << 30);
  migrating::start_halving(gpu, values.data(), 1000, 3);
  gpu.wait();
  values.require_all(2);
}

TEST_CASE_METHOD(in_both_modes, "migrating a parent that waited") {
  const device_array<float> values(1000, 8);
  const device_array<float> first(1);
  gpu.run_kernel(migrating::halve_and_peek, {1, 1}, values.data(), 1000, first.data());
  gpu.wait();
  values.require_all(4);
  first.require_all(4);
}

TEST_CASE_METHOD(in_both_modes, "migrating a convergence loop") {
  const device_array<float> values(1000, 1 << 30);
  gpu.run(migrating::halve_until{values.data(), 1000, 3});
  gpu.wait();
  values.require_all(2);
}

TEST_CASE_METHOD(in_both_modes, "migrating a recursion that combines") {
  const std::vector<int> terms = terms_of(sized(1000003, 5003));
  const device_array<int> values(terms);
  const device_array<int> sum(1, -1);
  gpu.run(1, migrating::tree_sum{values.data(), static_cast<int>(terms.size()), sum.data()});
  gpu.wait();
  sum.require_all(std::accumulate(terms.begin(), terms.end(), 0));
}

TEST_CASE_METHOD(in_both_modes, "migrating a child for each thread") {
  const int rows = static_cast<int>(sized(20000, 200));
  std::vector<int> starts{0};
  for (int row = 0; row < rows; ++row) starts.push_back(starts.back() + row % 5 * 100);
  const device_array<int> offset(starts);
  const device_array<float> values(starts.back(), 8);
  gpu.run_kernel(migrating::halve_rows, cdp::cover(rows, 256), values.data(), offset.data(), rows);
  gpu.wait();
  values.require_all(4);
  CHECK(gpu.statistics().launches <= 1);

  // Few enough for the launch pool.
  migrating::halve_rows_raw<<<1, 128>>>(values.data(), offset.data(), 100);
  std::vector<float> expected(starts.back(), 4);
  std::fill_n(expected.begin(), starts[100], 2);
  values.require_equals(expected);
}

TEST_CASE_METHOD(in_both_modes, "migrating a copy and a child") {
  const device_array<float> source(100000, 8);
  const device_array<float> before(100000);
  const device_array<float> after(100000);
  migrating::copy_and_halve_raw<<<1, 1>>>(before.data(), source.data(), 100000);
  gpu.run_kernel(migrating::copy_and_halve, {1, 1}, after.data(), source.data(), 100000);
  gpu.wait();
  before.require_all(4);
  after.require_all(4);
}

TEST_CASE_METHOD(in_both_modes, "migrating Thrust in a kernel") {
  const device_array<float> values(50000, 3);
  const device_array<float> means(2);
  migrating::mean_raw<<<1, 1>>>(values.data(), 50000, means.data());
  gpu.run_kernel(migrating::mean_of, {1, 1}, values.data(), 50000, means.data() + 1);
  gpu.wait();
  means.require_all(3);
}
