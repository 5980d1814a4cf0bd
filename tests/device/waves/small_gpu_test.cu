// A slice of a GPU with room for few of the crew's blocks. A green context is one.
#include <cuda.h>

#include "../fixture.cuh"
#include "phases.cuh"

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

}  // namespace

TEST_CASE_METHOD(gpu_required, "loops of every phase run on a slice of the GPU", "[.alone]") {
  const slice few;
  cdp::executor_options options;
  options.stream = few.stream();
  cdp::executor gpu(options);
  for (const phases::phase each : phases::all) {
    CAPTURE(each);
    const device_array<count_t> items(1);
    const count_t expected = phases::start(gpu, {items.data(), each, 50});
    gpu.wait();
    items.require_all(expected);
  }
}
#endif
