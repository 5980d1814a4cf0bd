#include <cub/block/block_reduce.cuh>

#include "support/program/device_data.hpp"
#include "tree_shapes.hpp"

namespace bench {
namespace {

constexpr int listed_rows = 6;
constexpr int threads = 128;
constexpr int levels = queens - listed_rows - 1;

struct shared_stack {
  board* own;
  __device__ board& operator[](unsigned level) const { return own[std::size_t{level} * threads]; }
};

template <bool InShared>
__global__ void __launch_bounds__(threads)
    finish_boards(const board* boards, std::size_t count, unsigned long long* found) {
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  unsigned own = 0;
  if constexpr (InShared) {
    __shared__ board stacks[levels * threads];
    const shared_stack stack{stacks + threadIdx.x};
    if (i < count) own = finish_board(boards[i], stack);
  } else {
    board stack[levels];
    if (i < count) own = finish_board(boards[i], stack);
  }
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
  const auto run = [=](auto kernel) {
    return [=] {
      cdp::check(cudaMemsetAsync(found, 0, sizeof *found, stream));
      kernel<<<(boards->size() + threads - 1) / threads, threads, 0, stream>>>(
          boards->data(), boards->size(), reinterpret_cast<unsigned long long*>(found));
    };
  };
  return {"by-hand",
          {{"stacks in shared memory", run(finish_boards<true>)},
           {"stacks in local memory", run(finish_boards<false>)}}};
}

}  // namespace bench
