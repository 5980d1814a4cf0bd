#include <cub/block/block_reduce.cuh>

#include "support/program/device_data.hpp"
#include "tree_shapes.hpp"

namespace bench {
namespace {

constexpr int listed_rows = 6;
constexpr int threads = 128;
constexpr int levels = queens - listed_rows - 1;

/// With the stacks in local memory, it takes several times as long.
__global__ void __launch_bounds__(threads)
    finish_boards(const board* boards, std::size_t count, unsigned long long* found) {
  __shared__ board stacks[levels * threads];
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  const unsigned own = i < count ? finish_board<threads>(boards[i], stacks + threadIdx.x) : 0;
  const unsigned sum = cub::BlockReduce<unsigned, threads>().Sum(own);
  if (threadIdx.x == 0) atomicAdd(found, static_cast<unsigned long long>(sum));
}

void list_boards(board at, int rows, std::vector<board>& boards) {
  if (rows == 0) return boards.push_back(at);
  for (unsigned open = at.open(); open != 0; open &= open - 1) {
    list_boards(at.with(open & (0 - open)), rows - 1, boards);
  }
}

}  // namespace

variant queens_by_hand(std::uint64_t* found, cudaStream_t stream) {
  std::vector<board> listed;
  list_boards(empty_board, listed_rows, listed);
  const auto boards = std::make_shared<cdp::device_buffer<board>>(support::to_device(listed));
  const auto run = [=] {
    cdp::check(cudaMemsetAsync(found, 0, sizeof *found, stream));
    finish_boards<<<(boards->size() + threads - 1) / threads, threads, 0, stream>>>(
        boards->data(), boards->size(), reinterpret_cast<unsigned long long*>(found));
  };
  return {"by-hand", {{"", run}}};
}

}  // namespace bench
