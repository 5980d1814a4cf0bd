// CUB's algorithms at sizes that only the device knows, and Thrust's types as arguments.
#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include <cdp/synchronize.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <numeric>

#include "../fixture.cuh"

namespace {

struct is_odd {
  __host__ __device__ bool operator()(unsigned key) const { return key % 2 == 1; }
};

/// Selects the odd keys, sorts them, and replaces them by their running sums.
struct pipeline {
  const unsigned* keys;
  unsigned* odd;
  unsigned* sorted;
  unsigned* sums;
  int* selected;
  int count;

  [[nodiscard]] __device__ cudaError_t select(void* storage, std::size_t& bytes,
                                              cudaStream_t stream) const {
    return cub::DeviceSelect::If(storage, bytes, keys, odd, selected, count, is_odd{}, stream);
  }
  [[nodiscard]] __device__ cudaError_t sort(void* storage, std::size_t& bytes,
                                            cudaStream_t stream) const {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, odd, sorted, *selected, 0, 32, stream);
  }
  [[nodiscard]] __device__ cudaError_t scan(void* storage, std::size_t& bytes,
                                            cudaStream_t stream) const {
    return cub::DeviceScan::InclusiveSum(storage, bytes, sorted, sums, *selected, stream);
  }
};

template <auto Algorithm>
struct cub_step {
  pipeline job;
  __device__ void operator()(cdp::context ctx) const { ctx.run_cub(*this); }
  __device__ cudaError_t operator()(void* storage, std::size_t& bytes, cudaStream_t stream) const {
    return (job.*Algorithm)(storage, bytes, stream);
  }
};

struct start_pipelines {
  const pipeline* jobs;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const pipeline job = jobs[i];
    ctx.sequence(cub_step<&pipeline::select>{job}, cub_step<&pipeline::sort>{job},
                 cub_step<&pipeline::scan>{job});
  }
};

class pipeline_data {
 public:
  explicit pipeline_data(int count)
      : keys_(count + 1), odd_(count + 1), sorted_(count + 1), sums_(count + 1) {
    std::vector<unsigned> keys(count);
    for (int i = 0; i < count; ++i) keys[i] = support::random_bits(count, i);
    thrust::copy(keys.begin(), keys.end(), keys_.begin());
    std::copy_if(keys.begin(), keys.end(), std::back_inserter(expected_), is_odd{});
    std::sort(expected_.begin(), expected_.end());
    std::partial_sum(expected_.begin(), expected_.end(), expected_.begin());
    expected_.resize(count + 1);
  }

  [[nodiscard]] pipeline job() {
    return {keys_.data().get(), odd_.data(),      sorted_.data(),
            sums_.data(),       selected_.data(), static_cast<int>(keys_.size() - 1)};
  }
  void check() const { sums_.require_equals(expected_); }

 private:
  thrust::device_vector<unsigned> keys_;
  device_array<unsigned> odd_;
  device_array<unsigned> sorted_;
  device_array<unsigned> sums_;
  device_array<int> selected_{1};
  std::vector<unsigned> expected_;
};

struct pipeline_program {
  pipeline job;
  __device__ void operator()(cdp::team team) const {
    team.run_cub(cub_step<&pipeline::select>{job});
    if (*job.selected == 0) return;
    team.run_cub(cub_step<&pipeline::sort>{job});
    team.run_cub(cub_step<&pipeline::scan>{job});
  }
};

/// A raw parent, which sorts and then reads the least key and the greatest.
__global__ void sort_and_peek(pipeline job, void* storage, std::size_t bytes, unsigned* ends) {
  cub::DeviceRadixSort::SortKeys(storage, bytes, job.odd, job.sorted, *job.selected);
  cdp::synchronize();
  ends[0] = job.sorted[0];
  ends[1] = job.sorted[*job.selected - 1];
}

__global__ void add_one(int* values) { ++values[threadIdx.x]; }

__global__ void stage_and_add(cdp::context ctx, int* to, const int* from,
                              thrust::device_ptr<int> same) {
  ctx.stage(to, from, 100 * sizeof(int));
  ctx.then_launch(add_one, {1, 100}, same);
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "CUB selects and sorts and scans for several callers") {
  std::vector<pipeline_data> data;
  std::vector<pipeline> jobs;
  for (const int count : {0, 1, 1000, 30001, static_cast<int>(sized(3000000, 5))}) {
    jobs.push_back(data.emplace_back(count).job());
  }
  const device_array<pipeline> listed(jobs);
  gpu.run(jobs.size(), start_pipelines{listed.data()});
  gpu.wait();
  for (const pipeline_data& each : data) each.check();
}

TEST_CASE_METHOD(in_both_modes, "a program calls CUB and reads each result") {
  pipeline_data data(GENERATE(0, 1000, static_cast<int>(sized(3000000, 5))));
  gpu.run_program(pipeline_program{data.job()});
  gpu.wait();
  data.check();
}

TEST_CASE_METHOD(gpu_required, "a raw parent calls CUB's sort, waits, and reads the result") {
  const int count = static_cast<int>(sized(1000000, 1000));
  std::vector<unsigned> keys(count);
  for (int i = 0; i < count; ++i) keys[i] = support::random_bits(2, i);
  const device_array<unsigned> given(keys);
  const device_array<unsigned> sorted(count);
  const device_array<int> size(1, count);
  const device_array<unsigned> ends(2);
  cdp::device_buffer<byte> storage(32 * mebibyte);
  sort_and_peek<<<1, 1>>>({nullptr, given.data(), sorted.data(), nullptr, size.data(), count},
                          storage.data(), storage.size(), ends.data());
  const auto [least, greatest] = std::minmax_element(keys.begin(), keys.end());
  ends.require_equals({*least, *greatest});
}

TEST_CASE_METHOD(gpu_required, "too little room for CUB is a fault that names a size that works") {
  pipeline_data data(1000000);
  const device_array<pipeline> listed(1, data.job());
  cdp::executor small = executor_with(mebibyte);
  small.run(1, start_pipelines{listed.data()});
  const cdp::error fault = require_fault(small, cdp::error_kind::workspace_full, "run_cub at ");
  cdp::executor larger = executor_with(suggested_bytes(fault));
  larger.run(1, start_pipelines{listed.data()});
  larger.wait();
  data.check();
}

TEST_CASE_METHOD(with_gpu, "Thrust's containers and pointers pass into kernels") {
  const thrust::device_vector<int> from(100, 6);
  thrust::device_vector<int> to(100);
  gpu.run_kernel(stage_and_add, {1, 1}, to, from, to.data());
  gpu.wait();
  CHECK(std::vector<int>(to.begin(), to.end()) == std::vector<int>(100, 7));
  gpu.run_kernel(stage_and_add, {1, 1}, to.begin(), from.data(), to.data());
  gpu.wait();
  CHECK(std::vector<int>(to.begin(), to.end()) == std::vector<int>(100, 7));
}

TEST_CASE_METHOD(with_gpu, "Thrust's pointers and iterators pass into verbs") {
  const thrust::device_vector<int> from(2, 6);
  thrust::device_vector<int> to(8);
  gpu.run([in = from.begin(), out = to.data()] __device__(cdp::context ctx) {
    constexpr std::size_t size = sizeof(int);
    ctx.stage(out, in, size);
    ctx.stage_2d(out + 1, size, in, size, size, 2);
    ctx.fill(out + 3, 1, 2);
    ctx.fill_2d(out + 5, size, 2, 1, 2);
    ctx.reduce(
        2, [in](std::size_t i) -> int { return in[i]; }, [](int a, int b) { return a * b; }, 1,
        out + 7);
  });
  gpu.wait();
  CHECK(std::vector<int>(to.begin(), to.end()) == std::vector<int>{6, 6, 6, 1, 1, 2, 2, 36});
}

TEST_CASE_METHOD(gpu_required, "a device vector is a workspace if it is large enough") {
  thrust::device_vector<unsigned> memory(mebibyte / sizeof(unsigned));
  cdp::executor_options options;
  options.workspace = memory;
  options.workspace_bytes = mebibyte + 1;
  CHECK_THAT(error_of([&] { cdp::executor{options}; }).what(),
             Catch::Matchers::ContainsSubstring("a workspace of less than 1048577 bytes"));
  options.workspace_bytes = mebibyte;
  cdp::executor gpu(options);
  require_usable(gpu);
}
