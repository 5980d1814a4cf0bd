// Conjugate gradients in three fused kernels a turn. The scalars stay on the device.
#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "../common/graph_loop.cuh"
#include "../common/host_loop.hpp"
#include "program_variants.cuh"

namespace bench {
namespace {

constexpr unsigned threads = 256;

struct cg_status {
  cg::products next;
  double rz;
  double curvature;
  double goal;
  unsigned iterations;
  bool is_over;
};

struct solver {
  cg::system in;
  double* __restrict__ r;
  double* __restrict__ p;
  double* __restrict__ q;
  cg_status* status;
};

template <class Visit>
__device__ void for_own_rows(const solver& job, const Visit& visit) {
  for (unsigned i = blockIdx.x * threads + threadIdx.x; i < job.in.rows; i += gridDim.x * threads) {
    visit(i);
  }
}

__device__ bool is_first_thread() { return blockIdx.x == 0 && threadIdx.x == 0; }

/// Thread 0 gets it.
template <class T>
__device__ T block_sum(T value) {
  using block_reduce = cub::BlockReduce<T, threads>;
  __shared__ typename block_reduce::TempStorage storage;
  return block_reduce(storage).Sum(value);
}

__device__ void add_products(const solver& job, cg::products own) {
  const cg::products sum = block_sum(own);
  if (threadIdx.x != 0) return;
  atomicAdd(&job.status->next.rz, sum.rz);
  atomicAdd(&job.status->next.rr, sum.rr);
}

__global__ void begin(solver job) {
  cg::products own{};
  for_own_rows(job, [&](unsigned i) {
    const double b = job.in.b[i];
    const double z = job.in.inverse_diagonal[i] * b;
    job.in.x[i] = 0;
    job.r[i] = b;
    job.p[i] = z;
    own = own + cg::products{b * z, b * b};
  });
  add_products(job, own);
}

__global__ void multiply(solver job) {
  cg_status& status = *job.status;
  if (status.is_over) return;
  if (is_first_thread()) {
    if (status.iterations == 0) status.goal = status.next.rr * job.in.tolerance * job.in.tolerance;
    status.rz = status.next.rz;
    status.next = {};
    *job.in.iterations = ++status.iterations;
  }
  double own = 0;
  for_own_rows(job, [&](unsigned i) {
    const double product = job.in.a.row_times(i, job.p);
    own += job.p[i] * product;
    job.q[i] = product;
  });
  const double sum = block_sum(own);
  if (threadIdx.x == 0) atomicAdd(&status.curvature, sum);
}

__global__ void advance(solver job) {
  if (job.status->is_over) return;
  const double alpha = job.status->rz / job.status->curvature;
  cg::products own{};
  for_own_rows(job, [&](unsigned i) {
    const double residual = job.r[i] - alpha * job.q[i];
    own = own + cg::products{residual * job.in.inverse_diagonal[i] * residual, residual * residual};
    job.in.x[i] += alpha * job.p[i];
    job.r[i] = residual;
  });
  add_products(job, own);
}

/// Blocks that find the solver over already leave only a direction that nothing will follow.
template <bool InGraph>
__global__ void turn(solver job, cudaGraphConditionalHandle goes_on) {
  cg_status& status = *job.status;
  if (status.is_over) return;
  const double beta = status.next.rz / status.rz;
  for_own_rows(
      job, [&](unsigned i) { job.p[i] = job.in.inverse_diagonal[i] * job.r[i] + beta * job.p[i]; });
  if (!is_first_thread()) return;
  status.curvature = 0;
  status.is_over = status.next.rr <= status.goal || status.iterations == job.in.most_iterations;
  if (InGraph) cudaGraphSetConditional(goes_on, status.is_over ? 0 : 1);
}

/// As many as are resident, since each ends with an atomic.
template <class Kernel>
unsigned blocks_for(Kernel* kernel, std::size_t rows) {
  int least_grid = 0;
  int unused = 0;
  cdp::check(cudaOccupancyMaxPotentialBlockSize(&least_grid, &unused, kernel, 0, threads));
  return std::min<unsigned>(least_grid, (rows - 1) / threads + 1);
}

}  // namespace

std::vector<variant> cg_baselines(const cg::system& in, cudaStream_t stream) {
  const auto vectors = std::make_shared<cdp::device_buffer<double>>(3 * in.rows);
  const auto status = std::make_shared<cdp::device_buffer<cg_status>>(1);
  double* r = vectors->data();
  const solver job{in, r, r + in.rows, r + 2 * in.rows, status->data()};
  const unsigned multiplying = blocks_for(multiply, in.rows);
  const unsigned advancing = blocks_for(advance, in.rows);
  const unsigned turning = blocks_for(turn<true>, in.rows);

  const auto launch_turn = [=](auto* last, cudaGraphConditionalHandle goes_on) {
    multiply<<<multiplying, threads, 0, stream>>>(job);
    advance<<<advancing, threads, 0, stream>>>(job);
    last<<<turning, threads, 0, stream>>>(job, goes_on);
  };
  const auto after_start = [=](const std::string& name, const std::function<void()>& iterate) {
    const auto run = [=, vectors = vectors] {
      cdp::check(cudaMemsetAsync(status->data(), 0, sizeof(cg_status), stream));
      begin<<<advancing, threads, 0, stream>>>(job);
      iterate();
    };
    return variant{name, {{"", run}}};
  };
  const auto from_host = [=](unsigned turns) {
    return host_loop(
               job.status, turns, stream, [=] { launch_turn(turn<false>, 0); },
               [](const cg_status& seen) { return !seen.is_over; })
        .run;
  };
  const auto graph = graph_loop(
      stream, [&](cudaGraphConditionalHandle goes_on) { launch_turn(turn<true>, goes_on); });
  return {after_start("host-loop", from_host(1)), after_start("batched", from_host(batched_turns)),
          after_start("graph", [=] { cdp::check(cudaGraphLaunch(graph.get(), stream)); })};
}

}  // namespace bench
