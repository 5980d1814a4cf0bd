// What `transform`, `scan` and `select` check.
#pragma once

#include <cdp/detail/verbs/checks.cuh>
#include <cdp/detail/verbs/loops.cuh>
#include <cdp/detail/verbs/tiles.cuh>
#include <cdp/detail/workers/values.cuh>

namespace cdp::detail {

/// A whole warp runs its calls of up to so many items.
constexpr unsigned most_laid_items = 1024;

/// `Parts` are the call's other functions, and `T` is the type of its values.
template <class T, class Map, class Out, class... Parts>
__device__ constexpr bool is_valid_map() {
#if defined(__CUDA_ARCH__)
  constexpr bool is_stored =
      std::conjunction_v<std::is_trivially_copyable<Map>, std::is_trivially_copyable<Out>,
                         std::is_trivially_copyable<Parts>...> &&
      ((users_bytes<Map> + sizeof(Out)) + ... + users_bytes<Parts>) <= max_body_bytes;
  static_assert(is_stored,
                "cdpkit: the functions and the output of a transform, a scan or a select must be "
                "trivially copyable, capture no cdp::context or cdp::team, and hold at most 256 "
                "bytes together; pass the rest by pointer, and a container as its data().");
  constexpr bool maps = std::is_convertible_v<typename callable<void, Map, std::size_t>::result, T>;
  static_assert(maps,
                "cdpkit: a map must be callable on a const object as map(i), and return a value "
                "that converts to the output's type; for a loop with no result, use spawn.");
  constexpr bool is_plain = std::is_trivially_copyable_v<T> && sizeof(T) <= max_body_bytes;
  static_assert(is_plain,
                "cdpkit: the values of a transform, a scan or a select must be trivially copyable "
                "and at most 256 bytes; use spawn for any other.");
  static_assert(takes_values<Out, T>,
                "cdpkit: an output is a pointer that is not const, an iterator, or a function of "
                "(i, value); give one that accepts the map's values.");
  return is_stored && maps && is_plain && takes_values<Out, T>;
#else
  return false;
#endif
}

/// An output that nothing is written to may be null.
template <class Out>
__device__ __forceinline__ problem check_output([[maybe_unused]] const Out& out,
                                                [[maybe_unused]] u64 count) {
  if constexpr (std::is_pointer_v<Out>) {
    if (count != 0) return check_pointer(out, destination_operand, pointer_use::written);
  }
  return {};
}

}  // namespace cdp::detail
