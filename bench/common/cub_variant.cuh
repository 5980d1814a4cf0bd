#pragma once

#include <thrust/device_vector.h>

#include <cdp/memory.hpp>
#include <memory>

#include "cases.hpp"

namespace bench {

/// `algorithm(storage, bytes)` is a call of CUB. Its storage is allocated outside the timing.
template <class Algorithm>
variant cub_variant(const std::string& name, const Algorithm& algorithm) {
  std::size_t needed = 0;
  cdp::check(algorithm(nullptr, needed));
  const auto storage = std::make_shared<thrust::device_vector<char>>(needed);
  const auto run = [=] {
    std::size_t bytes = storage->size();
    cdp::check(algorithm(storage->data().get(), bytes));
  };
  return {name, {{"", run}}};
}

}  // namespace bench
