#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace support {

/// Calls `work(i)` for each `i` in `[0, count)`, on all cores, which take `chunk` at a time.
template <class Work>
void parallel_for(std::size_t count, const Work& work, std::size_t chunk = 4096) {
  std::atomic<std::size_t> next{0};
  const auto worker = [&] {
    for (std::size_t begin = next.fetch_add(chunk); begin < count; begin = next.fetch_add(chunk)) {
      for (std::size_t i = begin; i < std::min(begin + chunk, count); ++i) work(i);
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1;
       i < std::min<std::size_t>(std::thread::hardware_concurrency(), count / chunk); ++i) {
    helpers.push_back(std::async(std::launch::async, worker));
  }
  worker();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace support
