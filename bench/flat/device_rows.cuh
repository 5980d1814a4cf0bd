// Ragged rows in device memory.
#pragma once

#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/tabulate.h>

#include <cdp/memory.hpp>

#include "../common/rows.hpp"
#include "flat_variants.hpp"

namespace bench {

template <class T, class Function>
thrust::device_vector<T> tabulated(std::size_t count, const Function& function) {
  thrust::device_vector<T> values(count);
  thrust::tabulate(values.begin(), values.end(), function);
  return values;
}

template <class T>
void poison(thrust::device_vector<T>& values) {
  cdp::check(cudaMemset(values.data().get(), 0xff, values.size() * sizeof(T)));
}

struct device_rows {
  thrust::device_vector<unsigned> offset;
  ragged_rows view;

  explicit device_rows(const std::vector<unsigned>& offsets)
      : offset(offsets), view(view_of(offsets, offset.data().get())) {}

  [[nodiscard]] thrust::device_vector<unsigned> row_of_each_item() const {
    thrust::device_vector<unsigned> row(view.items);
    const thrust::counting_iterator<unsigned> item(0);
    thrust::upper_bound(offset.begin() + 1, offset.end(), item, item + view.items, row.begin());
    return row;
  }
};

}  // namespace bench
