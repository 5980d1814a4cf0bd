// Running the strips of a team's loop, in the crew or in a kernel of its own. Thread t of a block
// takes a strip's items t, t + 256, and so on.
#pragma once

#include <cdp/detail/state/team_loop.hpp>
#include <cdp/detail/workers/reduction_tasks.cuh>
#include <cdp/detail/workers/transform_tasks.cuh>

namespace cdp::detail {

/// A loop's body as it follows its `team_loop`, however it is aligned itself.
template <class Work>
struct alignas(alignof(team_loop)) loop_words {
  unsigned word[body_words<Work>::count];

  __device__ __forceinline__ void store(const Work& work) {
    const body_words<Work> words = body_words<Work>::of(work);
#pragma unroll
    for (unsigned i = 0; i < body_words<Work>::count; ++i) word[i] = words.word[i];
  }

  [[nodiscard]] __device__ __forceinline__ Work value() const {
    body_words<Work> words;
#pragma unroll
    for (unsigned i = 0; i < body_words<Work>::count; ++i) words.word[i] = word[i];
    return words.value();
  }
};

/// The same bytes as a kernel's parameter. Given their type, the compiler knows that its pointers
/// are to global memory.
template <class Work>
struct alignas(alignof(team_loop)) typed_words {
  Work work;
  [[nodiscard]] __device__ __forceinline__ const Work& value() const { return work; }
};

template <class Work>
using loop_parameter =
    std::conditional_t<alignof(Work) <= alignof(team_loop), typed_words<Work>, loop_words<Work>>;

struct strip {
  unsigned number;
  u64 begin;
  u64 end;

  [[nodiscard]] __device__ __forceinline__ static strip of(const team_loop& loop, unsigned number) {
    const u64 begin = u64{number} * loop.depth * crew_threads;
    return {number, begin, min_of(loop.count, begin + u64{loop.depth} * crew_threads)};
  }
};

template <class Body>
struct each_item {
  using traced_as = Body;
  static constexpr unsigned result_words = 0;
  static constexpr bool may_call = takes_context<Body>;
  Body body;

  __device__ __forceinline__ void run(const task_site& site, const strip& own, unsigned* /*totals*/,
                                      const team_loop& /*loop*/) const {
    // Lanes that stay together reach the body's verbs together.
    const u64 end = own.end + (may_call ? this_lane() : 0);
#pragma unroll 1
    for (u64 item = own.begin + threadIdx.x; item < end; item += crew_threads) {
      if (!may_call || item < own.end) call_body(body, site, item);
      if constexpr (may_call) full_warp().sync();
    }
  }
};

template <class Map, class Out>
struct transformed_items {
  using traced_as = Map;
  static constexpr unsigned result_words = 0;
  static constexpr bool may_call = false;
  transformation<Map, Out> work;

  __device__ __forceinline__ void run(const task_site& /*site*/, const strip& own,
                                      unsigned* /*totals*/, const team_loop& /*loop*/) const {
    constexpr unsigned batch = values_in<typename transformation<Map, Out>::value>(4);
#pragma unroll 1
    for (u64 item = own.begin + threadIdx.x; item < own.end; item += u64{batch} * crew_threads) {
      work.template run_batch<batch, crew_threads>(item, own.end);
    }
  }
};

template <class T>
__device__ __forceinline__ void store_words(unsigned* to, const body_words<T>& value) {
#pragma unroll
  for (unsigned w = 0; w < body_words<T>::count; ++w) to[w] = value.word[w];
}

/// For a whole block, whose first `threads` have a `total`. Thread 0 gets the result.
template <class T, class Op>
__device__ __forceinline__ body_words<T> fold_threads(body_words<T> total, const Op& op,
                                                      unsigned threads, unsigned* totals) {
  constexpr unsigned words = body_words<T>::count;
  const unsigned warp = threadIdx.x / warp_lanes;
  fold_lanes(total, op, threads - min_of(warp * warp_lanes, threads));
  if (this_lane() == 0) store_words(totals + std::size_t{warp} * words, total);
  __syncthreads();
  if (threadIdx.x != 0) return total;
#pragma unroll
  for (unsigned other = 1; other < crew_warps; ++other) {
    body_words<T> next;
#pragma unroll
    for (unsigned w = 0; w < words; ++w) next.word[w] = totals[other * words + w];
    if (other * warp_lanes < threads) total = body_words<T>::of(op(total.value(), next.value()));
  }
  return total;
}

/// For a whole block, of which thread 0 gets the result. The order depends on nothing but the
/// strip's length, which is not 0. Each thread has `Words` words of loads in flight.
template <class T, unsigned Words, class Map, class Op>
__device__ __forceinline__ body_words<T> fold_strip(const Map& map, const Op& op, const strip& own,
                                                    unsigned* totals) {
  const u64 first = own.begin + threadIdx.x;
  body_words<T> total{};
  if (first < own.end) {
    uninitialised<T> folded;
#pragma unroll 1
    for (u64 item = first; item < own.end;) {
      item += fold_batch<Words, crew_threads>(folded.value, item == first, map, op, item,
                                              min_of(own.end - item, ~0U));
    }
    total = body_words<T>::of(folded.value);
  }
  return fold_threads(total, op, static_cast<unsigned>(min_of(own.end - own.begin, crew_threads)),
                      totals);
}

/// For a whole warp: waits for the result of the strip that has this thread's number, if there is
/// one, and takes it. The lanes spin together: once parted, each of their shuffles would be slow.
template <class T>
__device__ __forceinline__ body_words<T> take_posted(const team_loop& loop) {
  constexpr unsigned words = body_words<T>::count;
  posted_word* own =
      in_global(reinterpret_cast<posted_word*>(loop.results)) + std::size_t{threadIdx.x} * words;
  const bool has_strip = threadIdx.x < loop.strips;
  body_words<T> result{};
  for (bool is_whole = false; !full_warp().all(is_whole);) {
    is_whole = true;
    if (!has_strip) continue;
#pragma unroll
    for (unsigned w = 0; w < words; ++w) {
      const posted_word seen{load_fresh(&own[w].word)};
      result.word[w] = seen.value();
      is_whole &= seen.post() != 0;
    }
  }
#pragma unroll
  for (unsigned w = 0; w < words; ++w) {
    if (has_strip) store_fresh(&own[w].word, 0);
  }
  return result;
}

template <class T, class Map, class Op>
struct folded_items {
  using traced_as = Map;
  static constexpr unsigned result_words = body_words<T>::count;
  static constexpr bool may_call = false;
  reduction<Map, Op> work;

  __device__ __forceinline__ void run(const task_site& site, const strip& own, unsigned* totals,
                                      const team_loop& loop) const {
    const body_words<T> total = fold_strip<T, 2>(work.map, work.op, own, totals);
    if (threadIdx.x != 0) return;
    const unsigned place = own.number * result_words;
    if (!site.in_crew() || !loop.posts_results) return store_words(loop.results + place, total);
    posted_word* posted = in_global(reinterpret_cast<posted_word*>(loop.results)) + place;
#pragma unroll
    for (unsigned w = 0; w < result_words; ++w) {
      store_fresh(&posted[w].word, posted_word::of(1, total.word[w]).word);
    }
  }

  __device__ __forceinline__ void fold_results(const team_loop& loop, unsigned* totals,
                                               unsigned* result) const {
    const body_words<T> total =
        fold_strip<T, 16>(read_result<T>{loop.results}, work.op, {0, 0, loop.strips}, totals);
    if (threadIdx.x == 0) store_words(result, total);
  }

  /// In the same order as the above.
  __device__ __forceinline__ void fold_posted(const team_loop& loop, unsigned* totals) const {
    const body_words<T> total = fold_threads(take_posted<T>(loop), work.op, loop.strips, totals);
    if (threadIdx.x == 0) store_words(totals, total);
  }
};

/// A loop's wave is counted once it has ended, which spares its post a store to wait for.
constexpr unsigned uncounted_loop = 1;

/// A `strip_drain`. `Tag::type` is one of the three above; see `body_queue_type`.
template <class Tag>
__device__ __noinline__ void run_strips_in_crew(crew_desk* desk, warp_totals* shared,
                                                [[maybe_unused]] bool folds,
                                                crew_signature /*unused*/) {
  using work_type = typename Tag::type;
  desk = in_shared(desk);
  unsigned* totals = in_shared(shared)->words;
  const team_loop loop = loop_in(desk->order);
  const work_type work =
      reinterpret_cast<const loop_words<work_type>*>(&loop_in(desk->order) + 1)->value();
  if constexpr (work_type::result_words != 0) {
    if (rarely(folds)) return work.fold_results(loop, totals, totals);
  }
  const task_site site{
      in_global(desk->run), {desk->engine, false}, task_place::crew, uncounted_loop, desk};
  const unsigned blocks = desk->order.blocks;
  const unsigned end = desk->order.end_slice;
  unsigned number = desk->order.first_slice + desk->rank;
#pragma unroll 1
  for (;;) {
    work.run(site, strip::of(loop, number), totals, loop);
    number += blocks;
    if (!rarely(number < end)) break;
    if constexpr (work_type::result_words != 0) __syncthreads();  // The totals have been read.
  }
  if constexpr (work_type::result_words != 0) {
    if (!loop.posts_results || number != blocks) return;
    __syncthreads();
    work.fold_posted(loop, totals);
  }
}

struct alignas(alignof(team_loop)) strip_parameters {
  run_state* run;
  shuffle order;  // Of the blocks.
  run_mode mode;
  bool runs_backwards;
  bool reports;  // Only block tasks may leave that to a second kernel.
  bool folds;    // As for a `strip_drain`, if there is none. The result replaces the first strip's.
  team_loop loop;

  [[nodiscard]] __device__ __forceinline__ unsigned own_strip() const {
    return order(runs_backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
  }
};

/// A block for each strip. Any body fits such a block, and with launch bounds ptxas would spend up
/// to three times the registers on unrolling.
template <class Tag>
__global__ void run_strips(const strip_parameters parameters,
                           const loop_parameter<typename Tag::type> words) {
  using work_type = typename Tag::type;
  const team_loop& loop = parameters.loop;
  const task_site site{parameters.run, parameters.mode, task_place::kernel, uncounted_loop};
  const strip own = strip::of(loop, parameters.own_strip());
  if constexpr (work_type::result_words == 0) {
    words.value().run(site, own, nullptr, loop);
    __syncthreads();
  } else {
    __shared__ unsigned totals[crew_warps * work_type::result_words];
    if (!crew_runs_bodies && parameters.folds) {
      words.value().fold_results(loop, totals, loop.results);
    } else {
      words.value().run(site, own, totals, loop);
    }
  }
  if (threadIdx.x == 0) report_child_end(parameters.run);
}

}  // namespace cdp::detail
