// The path of `cdp::synchronize`: a kernel follows the stream's work, and raises a flag that the
// caller polls. All is static, since each shared library must use its own kernel and flags.
#pragma once

#include <cdp/detail/base/device_runtime.cuh>
#include <cdp/detail/base/fences.cuh>
#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/base/standard.hpp>
#include <cdp/source_location.hpp>

namespace cdp::detail {

/// So many warps wait at once, and others wait for their flags. Each holds a slot of the launch
/// pool.
constexpr unsigned most_stream_waits = 256;

struct stream_flags {
  static constexpr u64 spare = 0;
  static constexpr u64 taken = 1;
  static constexpr u64 raised = 2;

  u64 flags[most_stream_waits];
  unsigned has_failed;
};

template <class = void>
static __device__ stream_flags flags_of_file;

template <class = void>
static __global__ void raise_stream_flag(u64* flag) {
  add_release(flag, stream_flags::raised - stream_flags::taken);
}

/// Old code ignores the status of a wait, so one that fails must stop the kernel. One thread
/// speaks, with `say`, and the others let it finish.
template <class Say>
[[noreturn]] static __device__ void stop_waiting(const Say& say) {
  if (atomicExch(&flags_of_file<>.has_failed, 1U) == 0) {
    say();
    fence_system();
    __trap();
  }
  for (;;) __nanosleep(1000);
}

template <class = void>
[[noreturn]] static __device__ __noinline__ void stop_overdue(source_location where,
                                                              double seconds) {
  stop_waiting([&] {
    printf(
        "cdpkit: synchronize at %s:%d: the stream's work had not ended after %g s. If it needs "
        "longer, pass a later deadline or define CDP_SYNCHRONIZE_SECONDS. If not, waiting parents "
        "leave it no room: launch fewer blocks than the GPU has multiprocessors, or move the loop "
        "to executor::run_program.\n",
        where.file, where.line, seconds);
  });
}

template <class = void>
[[noreturn]] static __device__ __noinline__ void stop_refused(source_location where,
                                                              cudaError_t status) {
  stop_waiting([&] {
    printf(
        "cdpkit: synchronize at %s:%d: the device runtime refused this thread's last launch or "
        "call with %s, so its work would be lost. %s\n",
        where.file, where.line, error_name(status),
        status == cudaErrorLaunchPendingCountExceeded
            ? "The launch pool is full: launch fewer children at once, or raise "
              "cudaLimitDevRuntimePendingLaunchCount."
            : "Check its shape and its stream.");
  });
}

template <class = void>
[[noreturn]] static __device__ __noinline__ void stop_unordered(source_location where) {
  stop_waiting([&] {
    printf(
        "cdpkit: synchronize at %s:%d: nothing can wait for the tail or the fire-and-forget "
        "stream. Launch the work in the NULL stream, or in a named one.\n",
        where.file, where.line);
  });
}

/// For one thread.
template <class = void>
static __device__ void await_stream(cudaStream_t stream, double seconds, source_location where) {
  const u64 start = gpu_clock();
  const auto pause = [&] {
    const u64 waited_ns = gpu_clock() - start;
    if (!(static_cast<double>(waited_ns) < seconds * 1e9)) stop_overdue(where, seconds);
    // Naps in proportion keep a short wait prompt, and leave a long one's child the memory bus.
    __nanosleep(static_cast<unsigned>(min_of(waited_ns / 128, 2000U)));
  };

  u64* flags = flags_of_file<>.flags;
  unsigned place = (blockIdx.x * 37 + threadIdx.x / warp_lanes) % most_stream_waits;
  while (atomicCAS(&flags[place], u64{stream_flags::spare}, u64{stream_flags::taken}) != 0) {
    place = (place + 1) % most_stream_waits;
    pause();
  }
  u64* flag = &flags[place];
  const cudaError_t status = launch_grid({kernel_address(&raise_stream_flag<>), 1, 1, 0}, stream,
                                         [&](void* buffer) { *static_cast<u64**>(buffer) = flag; });
  if (status != cudaSuccess) stop_refused(where, status);
  while (load_acquire(flag) != stream_flags::raised) pause();
  store_fresh(flag, stream_flags::spare);
}

/// Lanes that wait for the same stream share one wait, which follows all their launches. Those of
/// different streams take turns: side by side, lanes that hold flags could be kept waiting for
/// lanes that find none.
template <class = void>
static __device__ void await_streams(cudaStream_t own, double seconds, source_location where) {
  const lane_group group = lane_group::arrived().across_yields();
  const auto key = reinterpret_cast<u64>(own);
  group.sync();
#pragma unroll 1
  for (unsigned pending = group.mask; pending != 0;) {
    const unsigned lane = __ffs(static_cast<int>(pending)) - 1;
    pending &= ~group.ballot(key == group.from_lane(key, lane));
    if (this_lane() == lane) await_stream(own, seconds, where);
    group.sync();
  }
}

}  // namespace cdp::detail
