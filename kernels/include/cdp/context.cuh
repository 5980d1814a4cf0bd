#pragma once

#include <cdp/detail/run_state.hpp>
#include <cdp/shape.cuh>
#include <cdp/source_location.hpp>
#include <cstddef>

namespace cdp {

/// A running task's handle on its run. Any thread may call any verb, from divergent code, any
/// number of times. A verb that cannot do its work faults: the run starts no further wave, and the
/// executor throws cdp::error with the verb's file and line.
///
/// A *body* is a trivially copyable functor or lambda of at most 256 bytes, called as `body(i)` or
/// `body(ctx, i)`. It may use no barrier, warp collective or `blockIdx`.
///
/// A *fork* (`spawn`, `launch`, `stage`) is ordered with no other fork. A *continuation* (`then`,
/// `then_launch`) starts after the caller's whole wave and all that the wave forked, their
/// continuations included, and sees all their writes.
class context {
 public:
  /// For the library alone. Tasks receive their context as a parameter.
  __host__ __device__ explicit context(const detail::task_site& site) : site_(site) {}

  // A context is valid for one task. Not being trivially copyable keeps it out of bodies' captures.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  __host__ __device__ context(const context& other) : site_(other.site_) {}
  context& operator=(const context&) = delete;

  /// Forks `body` for each `i` in `[0, count)`. A `body(i)` that takes no context may run at once,
  /// in the calling warp, so it is promised only the writes that happen before this call.
  template <class Body>
  __device__ void spawn(std::size_t count, const Body& body,
                        source_location where = source_location::current()) const;

  /// Runs `body` for each `i` in `[0, count)` as a continuation.
  template <class Body>
  __device__ void then(std::size_t count, const Body& body,
                       source_location where = source_location::current()) const;

  /// Runs `step(ctx)` or `step()` once, as a continuation.
  template <class Step>
  __device__ void then(const Step& step, source_location where = source_location::current()) const;

  /// Forks `kernel` as a child grid. If its first parameter is a context, it is given its own.
  /// Faults on a shape that the device cannot run, and on a null, local or shared pointer argument.
  template <class... Parameters, class... Arguments>
  __device__ void launch(void (*kernel)(Parameters...), const shape& shape,
                         const Arguments&... arguments) const;

  /// The same as `launch`, as a continuation.
  template <class... Parameters, class... Arguments>
  __device__ void then_launch(void (*kernel)(Parameters...), const shape& shape,
                              const Arguments&... arguments) const;

  /// Forks a device-to-device copy. Only a continuation may rely on it: `stage` followed by
  /// `launch` is a race. Faults on overlap, and on a pointer that is not to global memory.
  __device__ void stage(void* destination, const void* source, std::size_t bytes,
                        source_location where = source_location::current()) const;

  /// The value given to the run by `executor::with_input`. If there is none of type `T`, this
  /// faults and ends the calling thread.
  template <class T>
  [[nodiscard]] __device__ const T& input(source_location where = source_location::current()) const;

  /// Stops the run after the current wave; the host finds `code` in `error::user_code()`.
  /// The call returns.
  __device__ void fail(int code, source_location where = source_location::current()) const;

 private:
  detail::task_site site_;
};

}  // namespace cdp
