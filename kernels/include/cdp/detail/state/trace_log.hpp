// What a traced run leaves in device memory. The host makes a cdp::trace of it.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/fault.hpp>

namespace cdp::detail {

enum class traced_kind : std::uint8_t {
  root,
  scheduler,
  wide,
  blocks,
  launch,
  stream,
  reduction,
  kernel_copy,
  runtime_copy,
  tree,
  transform,
  scan,
};

/// A root's strings are in host memory, as is the file of a call that `is_made_by_host`. All others
/// are in device memory.
struct trace_record {
  u64 start;
  u64 end;    // 0 if it is the start of the next scheduler or wave.
  u64 items;  // For a copy, bytes. For a scheduler, the run's copies in calling warps so far.
  u64 wave;
  const char* file;
  const char* body;  // Null, or as `signature_naming` gives it.
  int line;
  unsigned calls;
  unsigned base;  // Where its wave starts on the scheduler's stack, from which its depth follows.
  verb called;
  traced_kind kind;
  bool joins;  // For a scheduler: it ends a call of a program.
  bool in_crew = false;
};

/// `capacity` records follow it, and then a spare one that takes all that do not fit.
struct trace_log {
  u64 wanted;
  u64 capacity;

  [[nodiscard]] __host__ __device__ trace_record* records() {
    return reinterpret_cast<trace_record*>(this + 1);
  }
};

/// A string that ends in "T = ", the type's name, and "]".
template <class T>
__host__ __device__ const char* signature_naming() {
#if defined(_MSC_VER)
  return nullptr;
#else
  return __PRETTY_FUNCTION__;
#endif
}

}  // namespace cdp::detail
