// The sparse product and the BVH, launched from the host. Their memory is allocated beforehand.
#include <cdp/memory.hpp>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "bvh/ends.cuh"
#include "job_variants.cuh"
#include "plain_block.cuh"

namespace bench {
namespace {

template <class T>
using buffer = cdp::device_buffer<T>;

/// Waits for the stream.
template <class T>
T read_back(const T* value, cdp::pinned_buffer<T>& seen, cudaStream_t stream) {
  cdp::check(cudaMemcpyAsync(seen.data(), value, sizeof(T), cudaMemcpyDeviceToHost, stream));
  cdp::check(cudaStreamSynchronize(stream));
  return seen[0];
}

using row_block = plain_block<spgemm::threads>;

__global__ void count_rows(spgemm::factor a, spgemm::product c) {
  if (blockIdx.x == 0 && threadIdx.x == 0) c.offset[a.rows] = 0;
  spgemm::count_row<false>(row_block(0), a, c);
}

__global__ void fill_rows(spgemm::factor a, spgemm::product c, spgemm::product* out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = c;
  spgemm::fill_row<false>(row_block(0), a, c);
}

struct product_memory {
  buffer<unsigned long long> offset;
  buffer<unsigned> column;
  buffer<double> value;
  buffer<char> storage{1 << 20};
  cdp::pinned_buffer<unsigned long long> entries{1};
};

using tile_block = plain_block<bvh::warp>;

__global__ void start_items(bvh::splitter step, const bvh::box* boxes, unsigned count,
                            unsigned* visits, bvh::bin* all) {
  bvh::box own = bvh::box::empty();
  for (unsigned i = blockIdx.x * plain_threads + threadIdx.x; i < count;
       i += gridDim.x * plain_threads) {
    visits[i] = 0;
    own = own.with(bvh::start_item(step, boxes, i));
  }
  own = cub::BlockReduce<bvh::box, plain_threads>().Reduce(
      own, [](const bvh::box& a, const bvh::box& b) { return a.with(b); });
  if (threadIdx.x == 0) all->add_atomically(bvh::bin::of(own, 0));
}

__global__ void clear(bvh::bin* all) { *all = bvh::bin::of(bvh::box::empty(), 0); }

__global__ void start_root(bvh::splitter step, const bvh::bin* all, unsigned count) {
  bvh::start_root(step, all->bounds(), count, threadIdx.x, plain_threads);
  if (threadIdx.x == 0) *step.to.size = {0, 0};
}

__global__ void gather(bvh::splitter step, unsigned tiles) {
  const tile_block block(bvh::shared_bytes);
  if (block.index.x < tiles) step.gather(block);
}

/// It also clears its own level's size, which the host has read, for the level after the next.
__global__ void split(bvh::splitter step, bvh::level_size size) {
  const tile_block block(bvh::shared_bytes);
  if (blockIdx.x == 0 && threadIdx.x == 0) *step.from.size = {0, 0};
  if (block.index.x < size.wide + size.narrow) step.split(block, size.wide);
}

__global__ void refit(bvh::splitter step, const bvh::box* boxes, unsigned* visits, bvh::tree* out) {
  const unsigned i = blockIdx.x * plain_threads + threadIdx.x;
  step.out.size = *step.nodes_used;
  if (i == 0) *out = step.out;
  if (i < step.out.size) bvh::refit(step.out, boxes, visits, i);
}

struct level_memory {
  buffer<bvh::item> items;
  buffer<bvh::tile> wide;
  buffer<bvh::tile> narrow;
  buffer<bvh::meeting> meetings;
  buffer<bvh::level_size> size{1};

  explicit level_memory(std::size_t count)
      : items(count),
        wide(bvh::level::most_wide(count)),
        narrow(bvh::level::most_narrow(count)),
        meetings(bvh::level::most_meetings(count)) {}

  bvh::level view() {
    return {items.data(), wide.data(), narrow.data(), meetings.data(), size.data()};
  }
};

struct tree_memory {
  level_memory even;
  level_memory odd;
  buffer<bvh::node> nodes;
  buffer<unsigned> parents;
  buffer<unsigned> order;
  buffer<unsigned> visits;
  buffer<unsigned> nodes_used{1};
  buffer<bvh::bin> all{1};
  cdp::pinned_buffer<bvh::level_size> seen{1};

  explicit tree_memory(std::size_t count)
      : even(count),
        odd(count),
        nodes(2 * count),
        parents(2 * count),
        order(count),
        visits(count) {}
};

}  // namespace

variant spgemm_host_loop(const spgemm::factor& a, std::size_t entries, spgemm::product* out,
                         cudaStream_t stream) {
  const auto memory = std::make_shared<product_memory>(product_memory{
      buffer<unsigned long long>(a.rows + 1), buffer<unsigned>(entries), buffer<double>(entries)});
  const spgemm::product c{a.rows, memory->offset.data(), memory->column.data(),
                          memory->value.data()};
  const auto run = [=] {
    count_rows<<<a.rows, spgemm::threads, spgemm::shared_bytes, stream>>>(a, c);
    std::size_t bytes = memory->storage.size();
    cdp::check(cub::DeviceScan::ExclusiveSum(memory->storage.data(), bytes, c.offset, c.offset,
                                             static_cast<int>(a.rows + 1), stream));
    if (read_back(c.offset + a.rows, memory->entries, stream) > entries) return;
    fill_rows<<<a.rows, spgemm::threads, spgemm::shared_bytes, stream>>>(a, c, out);
  };
  return {"host-loop", {{"", run}}};
}

variant bvh_host_loop(const bvh::box* boxes, unsigned count, bvh::tree* out, cudaStream_t stream) {
  const auto memory = std::make_shared<tree_memory>(count);
  const auto run = [=] {
    constexpr unsigned shared_bytes = plain_threads / bvh::warp * bvh::shared_bytes;
    bvh::splitter step{memory->even.view(),
                       memory->odd.view(),
                       {memory->nodes.data(), memory->parents.data(), memory->order.data(), 0},
                       memory->nodes_used.data()};
    clear<<<1, 1, 0, stream>>>(memory->all.data());
    start_items<<<blocks_for(count / 4), plain_threads, 0, stream>>>(
        step, boxes, count, memory->visits.data(), memory->all.data());
    start_root<<<1, plain_threads, 0, stream>>>(step, memory->all.data(), count);
    for (bvh::level_size size{(count - 1) / bvh::tile_items + 1, 0};
         size.wide + size.narrow != 0;) {
      if (size.wide != 0) {
        gather<<<blocks_for(std::size_t{size.wide} * bvh::warp), plain_threads, shared_bytes,
                 stream>>>(step, size.wide);
      }
      split<<<blocks_for(std::size_t{size.wide + size.narrow} * bvh::warp), plain_threads,
              shared_bytes, stream>>>(step, size);
      size = read_back(step.to.size, memory->seen, stream);
      std::swap(step.from, step.to);
    }
    refit<<<blocks_for(2 * std::size_t{count}), plain_threads, 0, stream>>>(
        step, boxes, memory->visits.data(), out);
  };
  return {"host-loop", {{"", run}}};
}

}  // namespace bench
