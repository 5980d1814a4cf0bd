// The run's read-only input, and the check of its type.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/report/raise.cuh>

namespace cdp::detail {

/// A hash of the type's name, never 0. For device code alone: the host compiler spells names in
/// another way.
template <class T>
__device__ constexpr u64 type_hash() {
  u64 hash = 0xcbf29ce484222325ULL + sizeof(T);
#if defined(_MSC_VER)
  const char* letter = __FUNCSIG__;
#else
  const char* letter = __PRETTY_FUNCTION__;
#endif
  while (*letter != ':') ++letter;  // nvcc starts with "constexpr", and NVRTC does not.
  for (; *letter != '\0'; ++letter) {
    hash = (hash ^ static_cast<unsigned char>(*letter)) * 0x100000001b3ULL;
  }
  return hash | 1U;
}

template <class T>
__global__ void store_input(run_state* run, const T value) {
#if defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copyable_v<T>,
                "cdpkit: a run's input must be trivially copyable; give it pointers to device "
                "memory, not containers.");
  static_assert(sizeof(T) <= max_input_bytes && alignof(T) <= alignof(run_state),
                "cdpkit: a run's input may hold at most 2048 bytes, aligned to at most 128; pass "
                "the rest by pointer.");
#endif
  constexpr u64 hash = type_hash<T>();
  memcpy(run->input, static_cast<const void*>(&value), sizeof(T));
  run->label.type = hash;
  run->label.bytes = sizeof(T);
}

template <class T>
__device__ __forceinline__ const T& read_input(const task_site& site, const origin& from) {
  constexpr u64 hash = type_hash<std::remove_cv_t<T>>();
  const run_state* run = site.run;
  if (run->label.type != hash) {
    raise(
        site, from,
        {run->label.type == 0 ? cause::no_input : cause::wrong_input, sizeof(T), run->label.bytes});
    // There is no value to return, and using a false one could corrupt memory or kill the context.
    end_faulted_thread(site);
  }
  return *reinterpret_cast<const T*>(run->input);
}

}  // namespace cdp::detail
