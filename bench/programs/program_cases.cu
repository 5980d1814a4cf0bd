// The samples that are programs.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "../common/executor_on.cuh"
#include "../common/poison.hpp"
#include "cg/cg.cuh"
#include "program_variants.cuh"
#include "sssp/sssp.cuh"
#include "support/graphs/graph_generators.hpp"
#include "support/graphs/weighted_graph.hpp"
#include "support/matrices/device_matrix.hpp"

namespace bench {
namespace {

using support::to_device;
using support::to_host;

constexpr unsigned cg_iterations = 500;

struct cg_data {
  support::device_matrix a;
  cdp::device_buffer<double> inverse_diagonal;
  cdp::device_buffer<double> b;
  cdp::device_buffer<double> x;
  cdp::device_buffer<unsigned> iterations{1};
  cdp::device_buffer<double> squared_residuals{cg_iterations + 1};
};

double squared_distance(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                            [](double x, double y) { return (x - y) * (x - y); });
}

/// The CPU would take longer than all other cases together. So each variant is held against the
/// host loop's solution, whose residual the CPU checks.
prepared_case prepare_cg(unsigned side, cudaStream_t stream) {
  const support::sparse_matrix a = support::laplacian(side);
  const std::size_t rows = a.rows();
  const std::vector<double> b = a.times(std::vector<double>(rows, 1));
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<cg_data>(
      cg_data{support::device_matrix(a), to_device(std::vector<double>(rows, 1 / a.at(0, 0))),
              to_device(b), cdp::device_buffer<double>(rows)});
  const cg::system in{rows,
                      {data->a.offset.data(), data->a.column.data(), data->a.value.data()},
                      data->inverse_diagonal.data(),
                      data->b.data(),
                      0,
                      cg_iterations,
                      data->x.data(),
                      data->iterations.data(),
                      data->squared_residuals.data()};

  std::vector<variant> variants = cg_baselines(in, stream);
  variants.front().settings.front().run();
  const auto expected = std::make_shared<std::vector<double>>(to_host(data->x));
  const bool is_near = squared_distance(a.times(*expected), b) <
                       1e-4 * squared_distance(std::vector<double>(rows), b);
  variants.insert(variants.begin(), {"cdpkit", {{"", [=] { cg::start(*gpu, in); }}}});
  return {[=] { poison(data->x); },
          [=] {
            gpu->wait();
            return is_near && to_host(data->iterations)[0] == cg_iterations &&
                   squared_distance(to_host(data->x), *expected) < 1e-12;
          },
          variants};
}

struct sssp_data {
  support::device_matrix arcs;
  cdp::device_buffer<double> distance;
  cdp::device_buffer<unsigned> marks;
  std::vector<double> expected;
};

prepared_case prepare_sssp(cudaStream_t stream) {
  const support::sparse_matrix arcs = support::with_random_weights(support::grid_graph(1024)).arcs;
  const std::size_t rows = arcs.rows();
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<sssp_data>(
      sssp_data{support::device_matrix(arcs), cdp::device_buffer<double>(rows),
                cdp::device_buffer<unsigned>(2 * rows), support::reference_distances(arcs, 0)});
  const sssp::job given{
      {data->arcs.offset.data(), data->arcs.column.data(), data->arcs.value.data(),
       data->distance.data(), data->marks.data(), data->marks.data() + rows},
      rows,
      0,
      sssp::step_for(rows, arcs.value)};
  return {[=] { poison(data->distance); },
          [=] {
            gpu->wait();
            return to_host(data->distance) == data->expected;
          },
          {{"cdpkit", {{"", [=] { sssp::start(*gpu, given); }}}}, sssp_host_loop(given, stream)}};
}

}  // namespace

std::vector<bench_case> program_cases() {
  return {{"program/cg-small", [](cudaStream_t stream) { return prepare_cg(256, stream); }},
          {"program/cg-large", [](cudaStream_t stream) { return prepare_cg(2048, stream); }},
          {"program/sssp", prepare_sssp}};
}

}  // namespace bench
