// The values that a map gives: their types, and where they go.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/base/raw_pointer.hpp>
#include <cdp/detail/workers/indexed.cuh>

namespace cdp::detail {

/// What `map(i)` gives, or `int` if that is wrong, so that the assertion about it comes first.
template <class Map>
struct mapped_by {
  using given = std::decay_t<typename callable<void, Map, std::size_t>::result>;
  using type = std::conditional_t<std::is_void_v<given>, int, given>;
};

/// Numbers fold in the wider of the two types, so that an `init` of 0 cannot cut floats short.
template <class Value, class Init, bool = std::is_arithmetic_v<Value> && std::is_arithmetic_v<Init>>
struct folded_as {
  using type = Init;
};
template <class Value, class Init>
struct folded_as<Value, Init, true> : std::common_type<Value, Init> {};

/// A verb's output as it is stored: a plain pointer, if it is any kind of pointer.
template <class Out>
struct plain_output {
  using type = std::decay_t<decltype(unwrapped(std::declval<const Out&>()))>;
};

template <class Out>
using plain_output_t = typename plain_output<Out>::type;

/// What `Out` points to, or `Otherwise` for an iterator or a function.
template <class Out, class Otherwise>
using element_or = std::conditional_t<std::is_pointer_v<Out>,
                                      std::remove_cv_t<std::remove_pointer_t<Out>>, Otherwise>;

template <class Out, class T, class = void>
constexpr bool is_assignable_at = false;
template <class Out, class T>
constexpr bool is_assignable_at<
    Out, T, decltype(void(std::declval<const Out&>()[std::size_t()] = std::declval<const T&>()))> =
    true;

template <class Out, class T>
constexpr bool takes_values = callable_with<Out, std::size_t, const T&> || is_assignable_at<Out, T>;

template <class Out, class T>
__device__ __forceinline__ void put([[maybe_unused]] const Out& out,
                                    [[maybe_unused]] std::size_t place,
                                    [[maybe_unused]] const T& value) {
  if constexpr (callable_with<Out, std::size_t, const T&>) {
    out(place, value);
  } else if constexpr (is_assignable_at<Out, T>) {
    out[place] = static_cast<element_or<Out, const T&>>(value);
  }
}

/// A function of `(index, value)`, as one of an item's number.
template <class Out>
struct indexed_output {
  Out out;
  index_map places;

  template <class T>
  __device__ __forceinline__ void operator()(std::size_t item, const T& value) const {
    out(places(item), value);
  }
};

// For a verb whose items are a count or an extent.

template <class Items>
constexpr bool is_extent = std::is_same_v<Items, extent>;

template <class Items>
__host__ __device__ __forceinline__ u64 count_of([[maybe_unused]] const Items& items) {
  if constexpr (is_extent<Items>) {
    return items.count();
  } else if constexpr (std::is_convertible_v<Items, u64>) {
    return static_cast<u64>(items);
  } else {
    misuse::grid_for_count<sizeof(Items) - sizeof(Items)>();
    return 0;
  }
}

template <class Items, class Map>
__device__ __forceinline__ auto map_over([[maybe_unused]] const Items& items, const Map& map) {
  if constexpr (is_extent<Items>) {
    return over(items, map);
  } else {
    return map;
  }
}

template <class Items, class Map>
struct map_type {
  using type = std::conditional_t<is_extent<Items>, indexed<Map>, Map>;
};

template <class T, class Items, class Out>
__device__ __forceinline__ auto output_over([[maybe_unused]] const Items& items, const Out& out) {
  if constexpr (std::conjunction_v<std::is_same<Items, extent>,
                                   callable<void, Out, index, const T&>>) {
    return indexed_output<Out>{out, index_map(items)};
  } else {
    return unwrapped(out);
  }
}

/// How many values of a thread fit in `words` registers. Their loads are in flight together.
template <class T>
__host__ __device__ constexpr unsigned values_in(unsigned words) {
  return max_of(words / body_words<T>::count, 1U);
}

/// The items before `out` in its slice of memory. Leaving that many lanes out of a first slice
/// keeps every later one to whole cache lines.
template <class Out>
__device__ __forceinline__ unsigned lead_of([[maybe_unused]] const Out& out) {
  if constexpr (std::is_pointer_v<Out>) {
    constexpr unsigned size = sizeof(element_or<Out, char>);
    if constexpr ((size & (size - 1)) == 0) {
      return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(out)) / size % warp_lanes;
    }
  }
  return 0;
}

}  // namespace cdp::detail
