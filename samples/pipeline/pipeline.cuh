// SELECT product, SUM(cents) FROM sales WHERE cents >= least GROUP BY product, as a select and two
// of CUB's algorithms. Each is sized by the one before, and the host reads nothing in between.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cdp/cdp.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

namespace pipeline {

struct alignas(8) sale {
  unsigned product;
  unsigned cents;
};

struct by_product {
  __host__ __device__ bool operator()(sale a, sale b) const { return a.product < b.product; }
};
struct product_of {
  __host__ __device__ unsigned operator()(sale s) const { return s.product; }
};
struct cents_of {
  __host__ __device__ std::uint64_t operator()(sale s) const { return s.cents; }
};

struct counts {
  int kept;
  int groups;
};

/// The pointers are to device memory. `kept` has room for every sale, and `products` and `totals`
/// for every product.
struct query {
  const sale* sales;
  int count;
  unsigned least_cents;
  sale* kept;
  unsigned* products;
  std::uint64_t* totals;
  counts* found;

  __device__ void operator()(cdp::context ctx) const {
    ctx.sequence([*this](cdp::context step) { filter(step); },
                 [*this](cdp::context step) { sort(step); },
                 [*this](cdp::context step) { aggregate(step); });
  }

  __device__ void filter(cdp::context ctx) const {
    ctx.select(
        count, [*this](std::size_t i) { return sales[i].cents >= least_cents; },
        [from = sales](std::size_t i) { return from[i]; }, kept, &found->kept);
  }

  __device__ void sort(cdp::context ctx) const {
    ctx.run_cub([*this](void* storage, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceMergeSort::SortKeys(storage, bytes, kept, found->kept, by_product{},
                                            stream);
    });
  }

  __device__ void aggregate(cdp::context ctx) const {
    ctx.run_cub([*this](void* storage, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceReduce::ReduceByKey(
          storage, bytes, thrust::make_transform_iterator(kept, product_of{}), products,
          thrust::make_transform_iterator(kept, cents_of{}), totals, &found->groups,
          cuda::std::plus<>{}, found->kept, stream);
    });
  }
};

}  // namespace pipeline
