// The search by near and far piles, driven from the host.
#include <cdp/memory.hpp>
#include <cmath>
#include <utility>

#include "program_variants.cuh"

namespace bench {
namespace {

constexpr unsigned threads = 256;

unsigned blocks_for(std::size_t items) { return (items - 1) / threads + 1; }
__device__ unsigned own_item() { return blockIdx.x * threads + threadIdx.x; }

/// What the host reads back. Each kernel clears the size of the pile that it empties.
struct pile_status {
  unsigned sizes[3];
  double nearest;
};

__global__ void reset(sssp::job given, sssp::pile near, pile_status* status) {
  if (own_item() < given.vertices) given.in.reset(own_item(), given.source);
  if (own_item() != 0) return;
  *status = {{0, 0, 0}, HUGE_VAL};
  near.add(given.source);
}

__global__ void relax(sssp::search in, sssp::pile taken, unsigned size, double reach,
                      unsigned round, sssp::pile near, sssp::pile far) {
  constexpr unsigned stride = sssp::threads_per_vertex;
  if (own_item() == 0) *taken.size = 0;
  if (own_item() / stride >= size) return;
  const unsigned vertex = taken.vertices[own_item() / stride];
  const double distance = in.distance[vertex];
  const unsigned end = in.offset[vertex + 1];
  for (unsigned arc = in.offset[vertex] + own_item() % stride; arc < end; arc += stride) {
    in.relax(arc, distance, reach, round, near, far);
  }
}

__global__ void find_nearest(sssp::search in, const unsigned* far, unsigned size, double reach,
                             double* nearest) {
  double own = own_item() < size ? in.beyond(far[own_item()], reach) : HUGE_VAL;
  for (int lanes = 16; lanes != 0; lanes /= 2) own = fmin(own, __shfl_xor_sync(~0U, own, lanes));
  if (threadIdx.x % 32 == 0) {
    atomicMin(reinterpret_cast<long long*>(nearest), __double_as_longlong(own));
  }
}

__global__ void split(sssp::job given, sssp::pile taken, unsigned size, double settled,
                      const double* nearest, sssp::pile near, sssp::pile far) {
  if (own_item() == 0) *taken.size = 0;
  if (own_item() >= size) return;
  given.in.split(taken.vertices[own_item()], settled, *nearest + given.step, near, far);
}

class pile_driver {
 public:
  pile_driver(const sssp::job& given, cudaStream_t stream)
      : given_(given), stream_(stream), memory_(3 * given.vertices), status_(1), seen_(1) {}

  void run() {
    pile_status* status = status_.data();
    sssp::pile near = pile_at(0);
    sssp::pile far = pile_at(1);
    sssp::pile taken = pile_at(2);
    reset<<<blocks_for(given_.vertices), threads, 0, stream_>>>(given_, near, status);
    unsigned round = 0;
    unsigned size = 1;
    for (double reach = given_.step;;) {
      for (; size != 0; size = read_size(near)) {
        std::swap(near, taken);
        relax<<<blocks_for(std::size_t{size} * sssp::threads_per_vertex), threads, 0, stream_>>>(
            given_.in, taken, size, reach, ++round, near, far);
      }
      size = seen_size(far);
      if (size == 0) return;
      std::swap(far, taken);
      cdp::check(cudaMemsetAsync(&status->nearest, 0x7f, sizeof(double), stream_));
      find_nearest<<<blocks_for(size), threads, 0, stream_>>>(given_.in, taken.vertices, size,
                                                              reach, &status->nearest);
      split<<<blocks_for(size), threads, 0, stream_>>>(given_, taken, size, reach, &status->nearest,
                                                       near, far);
      size = read_size(near);
      reach = seen_[0].nearest + given_.step;
    }
  }

 private:
  sssp::pile pile_at(unsigned k) {
    return {memory_.data() + k * given_.vertices, status_.data()->sizes + k};
  }
  unsigned seen_size(const sssp::pile& of) {
    return seen_[0].sizes[of.size - status_.data()->sizes];
  }
  unsigned read_size(const sssp::pile& of) {
    cdp::check(cudaMemcpyAsync(seen_.data(), status_.data(), sizeof(pile_status),
                               cudaMemcpyDeviceToHost, stream_));
    cdp::check(cudaStreamSynchronize(stream_));
    return seen_size(of);
  }

  sssp::job given_;
  cudaStream_t stream_;
  cdp::device_buffer<unsigned> memory_;
  cdp::device_buffer<pile_status> status_;
  cdp::pinned_buffer<pile_status> seen_;
};

}  // namespace

variant sssp_host_loop(const sssp::job& given, cudaStream_t stream) {
  const auto driver = std::make_shared<pile_driver>(given, stream);
  return {"host-loop", {{"", [=] { driver->run(); }}}};
}

}  // namespace bench
