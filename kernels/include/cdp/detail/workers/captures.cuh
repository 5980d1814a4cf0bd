// The search of a body for addresses that will be dead when it runs: in strict mode, and in a
// program's own thread.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/queue/records.cuh>

namespace cdp::detail {

/// Whether `word`, taken as an address, is on a stack, in a parameter or in shared memory.
__device__ inline cause dead_space(u64 word) {
  const void* pointer = as_address(word);
  if (__isLocal(pointer) != 0) return cause::captured_local;
  if (__isGridConstant(pointer) != 0) return cause::captured_parameter;
  return is_in_own_shared(pointer) ? cause::captured_shared : cause::none;
}

/// Padding that is not clean often holds a stack address. Only bodies without any are searched
/// then, and those with references, which are not standard-layout.
template <class Body>
constexpr bool can_search_captures =
    (has_clean_padding || std::has_unique_object_representations_v<Body> ||
     !std::is_standard_layout_v<Body>) &&
    alignof(Body) >= alignof(void*);

/// Any word of `body` that is an address that will be dead by the time it runs.
template <class Body>
__device__ __forceinline__ problem check_captures([[maybe_unused]] const task_site& site,
                                                  [[maybe_unused]] const Body& body) {
  problem found;
  if constexpr (can_search_captures<Body>) {
    if (!site.mode.strict && site.place != task_place::program) return found;
    const body_words<Body> words = body_words<Body>::of(body);
#pragma unroll
    for (unsigned i = 0; i < body_words<Body>::count; i += 2) {
      const u64 word = words.word[i] | u64{words.word[i + 1]} << 32;
      cause space = site.mode.strict ? dead_space(word) : cause::none;
      if (site.place == task_place::program && is_on_stack(word)) {
        space = cause::captured_by_reference;
      }
      if (space != cause::none) found = {space, i * sizeof(unsigned)};
    }
  }
  return found;
}

}  // namespace cdp::detail
