// A slice of a GPU that cannot host the resident kernel's cluster. A green context is one.
#include <cuda.h>

#include "../fixture.cuh"

#if CUDA_VERSION >= 12050
namespace {

class slice {
 public:
  slice() {
    const cdp::detail::shared_library& driver = cdp::detail::load_driver();
    const int device = cdp::detail::current_device();
    CUdevResource whole{};
    CUdevResource part{};
    CUdevResourceDesc description = nullptr;
    unsigned groups = 1;
    const unsigned any_multiprocessors = CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
    if (driver("cuDeviceGetDevResource", device, &whole, CU_DEV_RESOURCE_TYPE_SM) != 0 ||
        driver("cuDevSmResourceSplitByCount", &part, &groups, &whole, nullptr, any_multiprocessors,
               4U) != 0 ||
        driver("cuDevResourceGenerateDesc", &description, &part, 1U) != 0 ||
        driver("cuGreenCtxCreate", &context_, description, device, CU_GREEN_CTX_DEFAULT_STREAM) !=
            0) {
      SKIP("This driver or GPU has no green contexts.");
    }
    cdp::check(static_cast<cudaError_t>(
        driver("cuGreenCtxStreamCreate", &stream_, context_, CU_STREAM_NON_BLOCKING, 0)));
  }
  slice(const slice&) = delete;
  slice& operator=(const slice&) = delete;
  ~slice() {
    cudaStreamDestroy(stream_);
    cdp::detail::load_driver()("cuGreenCtxDestroy", context_);
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

 private:
  CUgreenCtx context_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

struct small_loop {
  unsigned* counts;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (++counts[i] < 50 && i == 0) ctx.then(100, *this);
  }
};

}  // namespace

TEST_CASE_METHOD(gpu_required, "a loop of small waves runs where no cluster fits", "[.alone]") {
  int has_clusters = 0;
  cdp::check(cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch,
                                    cdp::detail::current_device()));
  const device_array<unsigned> counts(100);
  const slice few;
  cdp::executor_options options;
  options.stream = few.stream();
  cdp::executor gpu(options);
  gpu.run(100, small_loop{counts.data()});
  gpu.wait();
  counts.require_all(50);
  CHECK((gpu.statistics().resident_waves == 0) == (has_clusters != 0));
}
#endif
