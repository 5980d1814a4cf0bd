#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

#include "../common/cub_variant.cuh"
#include "flat_variants.hpp"

namespace bench {
namespace {

struct is_odd {
  __device__ bool operator()(unsigned value) const { return value % 2 != 0; }
};

}  // namespace

variant scan_cub(const std::string& name, const unsigned* in, unsigned* out, unsigned items,
                 cudaStream_t stream) {
  return cub_variant(name, [=](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, in, out, static_cast<int>(items), stream);
  });
}

variant scan_by_key(const unsigned* keys, const unsigned* in, unsigned* out, unsigned items,
                    cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSumByKey(
        storage, bytes, keys, in, out, static_cast<int>(items), cuda::std::equal_to<>(), stream);
  });
}

variant select_cub(const unsigned* in, unsigned* out, unsigned* count, unsigned items,
                   cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::If(storage, bytes, in, out, count, static_cast<int>(items), is_odd(),
                                 stream);
  });
}

}  // namespace bench
