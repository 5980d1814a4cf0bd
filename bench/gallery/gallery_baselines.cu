#include <thrust/equal.h>
#include <thrust/execution_policy.h>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/functional>

#include "../common/cub_variant.cuh"
#include "gallery_variants.hpp"
#include "mandelbrot/pixels.cuh"

namespace bench {
namespace {

__global__ void draw_every_pixel(mandelbrot::view<float> in, mandelbrot::dwell* image) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < in.width && y < in.height) image[in.index(x, y)] = mandelbrot::dwell_at(in, x, y);
}

}  // namespace

bool same_words(const void* a, const void* b, std::size_t bytes) {
  const auto* words = static_cast<const unsigned*>(a);
  const std::size_t count = bytes / sizeof(unsigned);
  return thrust::equal(thrust::device, words, words + count, static_cast<const unsigned*>(b));
}

variant sort_cub(unsigned* keys, unsigned count, cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(storage, bytes, keys, count, cuda::std::less<unsigned>{},
                                          stream);
  });
}

variant sort_radix(const unsigned* unsorted, unsigned* keys, unsigned count, cudaStream_t stream) {
  return cub_variant("radix", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, unsorted, keys, count, 0, 32, stream);
  });
}

variant mandelbrot_per_pixel(const mandelbrot::view<float>& in, mandelbrot::dwell* image,
                             cudaStream_t stream) {
  variant way{"per-pixel", {}};
  for (const dim3 block : {dim3(8, 16), dim3(16, 16), dim3(32, 8)}) {
    const dim3 grid((in.width - 1) / block.x + 1, (in.height - 1) / block.y + 1);
    way.settings.push_back(
        {"blocks of " + std::to_string(block.x) + " by " + std::to_string(block.y),
         [=] { draw_every_pixel<<<grid, block, 0, stream>>>(in, image); }});
  }
  return way;
}

}  // namespace bench
