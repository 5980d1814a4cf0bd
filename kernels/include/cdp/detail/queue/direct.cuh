// Direct calls. The first few calls that a wave makes in the crew's leader, or in a root of one
// step, stay on its desk as jobs that are ready to run. They need no queue, page or search.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/queue/records.cuh>

namespace cdp::detail {

template <class Body>
constexpr bool fits_direct_call =
    alignof(Body) <= alignof(job) && quads_of<job> + quads_of<Body> <= list_quads;

__device__ __forceinline__ bool takes_direct_calls(const task_site& site) {
  return crew_runs_bodies && site.has_desk() && site.desk().takes_calls;
}

/// Loading a drain takes two trips to memory, so the leader keeps those that it has loaded.
template <class Type>
__device__ __forceinline__ crew_drain drain_in_leader(crew_desk& desk, const Type& type) {
  const auto kernel = reinterpret_cast<u64>(type.kernel);
  known_drain& known = desk.known[address_hash(kernel) >> known_drain::shift];
  const u64 owner = load_fresh(&known.kernel);
  crew_drain drain = load_fresh(&known.drain);
  if (rarely((owner != kernel) | (drain == nullptr))) {
    drain = Type::load_drain();
    if (owner == 0 && atomicCAS(&known.kernel, 0, kernel) == 0) store_fresh(&known.drain, drain);
  }
  return drain;
}

/// For a site that takes direct calls.
template <class Type>
__device__ __forceinline__ queue_type with_drain(const task_site& site, const Type& type) {
  static_assert(!std::is_same_v<Type, queue_type>, "only a body_type knows its drain");
  queue_type whole = type;
  whole.drain = site.in_crew() ? drain_in_leader(site.desk(), type) : Type::load_drain();
  return whole;
}

template <class Body>
constexpr unsigned call_quads = quads_of<job> + quads_of<Body>;

template <class Body>
__device__ __forceinline__ void write_call(uint4* to, const queue_type& type, unsigned items,
                                           const Body& body) {
  job* made = reinterpret_cast<job*>(to);
  *made = {type.drain, items, call_quads<Body>, type.kind, false, type.first_call};
  *reinterpret_cast<body_words<Body>*>(made + 1) = body_words<Body>::of(body);
}

/// False if the call must be queued instead. `items` is not 0.
template <class Type, class Body>
__device__ __forceinline__ bool call_directly([[maybe_unused]] const task_site& site,
                                              [[maybe_unused]] const Type& given,
                                              [[maybe_unused]] u64 items,
                                              [[maybe_unused]] const Body& body) {
  if constexpr (fits_direct_call<Body>) {
    if (!takes_direct_calls(site)) return false;
    const queue_type type = with_drain(site, given);
    constexpr unsigned quads = call_quads<Body>;
    crew_desk* desk = &site.desk();
    call_list& list = desk->calls.made[type.joins ? 1 : 0];
    const auto slices = static_cast<unsigned>(min_of(slices_of(items), 1U << 30));
    const unsigned widest = slices == 1 ? ~0U : desk->widest(type.drain);

    // The list is most often empty, so it is not read first.
    list_fill before{0};
#pragma unroll 1
    for (;;) {
      if (rarely(before.quads() + quads > list_quads || before.slices() + slices > widest)) {
        return false;
      }
      const list_fill after = before.with(quads, slices, type);
      const unsigned found = atomicCAS(&list.head.fill.word, before.word, after.word);
      if (!rarely(found != before.word)) break;
      before.word = found;
    }
    write_call(list.jobs + before.quads(), type, static_cast<unsigned>(items), body);
    if (type.kind == task_kind::body) {
      atomicAdd(&list.head.items, static_cast<unsigned>(items));
    } else if (is_transfer(type.kind)) {
      atomicAdd(&list.head.copies, 1U);
    }
    return true;
  } else {
    return false;
  }
}

/// For a direct call whose items are not what the run's statistics count.
__device__ __forceinline__ void count_direct_items(const task_site& site, bool joins,
                                                   unsigned items) {
  atomicAdd(&site.desk().calls.made[joins ? 1 : 0].head.items, items);
}

/// As `call_directly`, for a fork of one item that is its wave's first. If true, the caller must
/// fill in the desk's `sequence_lists`.
template <class Type, class Body>
__device__ __forceinline__ bool call_with_steps(const task_site& site, const Type& type,
                                                const Body& body) {
  if (!takes_direct_calls(site)) return false;
  call_list& list = site.desk().calls.made[0];
  const list_fill filled = list_fill{list_fill::step_lists}.with(call_quads<Body>, 1, type);
  if (rarely(atomicCAS(&list.head.fill.word, 0U, filled.word) != 0)) return false;
  write_call(list.jobs, with_drain(site, type), 1, body);
  atomicAdd(&list.head.items, 1U);
  return true;
}

/// Adds a list of one item of `body` at `used`, and its head to `heads`.
template <class Body>
__device__ __forceinline__ void add_step_list(sequence_lists& lists, unsigned& used,
                                              unsigned& heads, const queue_type& type,
                                              const Body& body) {
  write_call(lists.quads + used, type, 1, body);
  used += call_quads<Body>;
  heads |= 1U << used;
  *reinterpret_cast<list_head*>(lists.quads + used++) = {
      list_fill{0}.with(call_quads<Body>, 1, type), 1, 0, {}};
}

/// Global memory that a direct fork may use as it runs. Null if none is left.
__device__ __forceinline__ unsigned* take_result_words(const task_site& site, unsigned words) {
  direct_calls& calls = site.desk().calls;
  if (load_fresh(&calls.next_result) >= calls.end_result) return nullptr;  // So it cannot wrap.
  const unsigned first = atomicAdd(&calls.next_result, words);
  return first + words <= calls.end_result ? site.run->crew.results + first : nullptr;
}

}  // namespace cdp::detail
