// Running a queue of tasks that take a cdp::block, or a direct call of them, in the crew or in a
// launched kernel.
#pragma once

#include <cdp/detail/workers/drain.cuh>
#include <cdp/detail/workers/task_runner.cuh>

namespace cdp::detail {

/// The rows that one real block runs.
struct row_share {
  queue_view queue;  // With an empty counter, `pages` is a direct call.
  u64 first_row;
  unsigned rows;
  unsigned slot_bytes;
  trace_record* traced;  // For one block of a traced run.

  // If a drain named the dynamic shared memory itself, the linker would give a launched kernel all
  // the crew's static shared memory.
  char* memory;
};

/// In place of `crew_signature`, for tasks of more threads than the crew has. So few registers are
/// left to each of those that they must not get those of other bodies.
struct wide_signature {
  char unused[29];
};

template <unsigned Threads>
using signature_for = std::conditional_t<Threads <= crew_threads, crew_signature, wide_signature>;

/// For a whole block. A `queue_type` holds one as its `crew_drain`. With no desk, it is in a
/// launched kernel.
template <class Signature>
using handle_drain = void (*)(crew_desk* desk, run_state* run, run_mode mode, row_share share,
                              Signature);

template <class Signature>
__device__ __forceinline__ void call_handle_drain(crew_drain drain, crew_desk* desk, run_state* run,
                                                  run_mode mode, const row_share& share) {
  uninitialised<Signature> signature;
  reinterpret_cast<handle_drain<Signature>>(reinterpret_cast<void (*)()>(drain))(
      desk, run, mode, share, signature.value);
}

/// A task of a queue.
template <class Body>
struct found_task {
  const body_record<block_call<Body>>* record;
  u64 number;  // In its call.

  [[nodiscard]] __device__ __forceinline__ static found_task at(run_state* run,
                                                                const queue_view& queue, u64 task) {
    const auto& held =
        queue.record<block_call<Body>>(run, record_holding<block_call<Body>>(run, queue, task));
    return {&held, task - held.header.first_unit()};
  }
};

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag, class Shape>
__device__ __forceinline__ void drain_rows(crew_desk* desk, run_state* run, run_mode mode,
                                           const row_share& share) {
  using body = typename Tag::type;
  using runner_type = task_runner<Shape>;
  const bool in_crew = Shape::threads <= crew_threads && desk != nullptr;
  const task_site site{in_global(run), mode, in_crew ? task_place::crew : task_place::kernel, 0,
                       desk};
  const queue_view& queue = share.queue;
  const bool is_direct = in_crew && queue.counter.is_empty();
  const auto* direct = reinterpret_cast<const body_words<block_call<body>>*>(queue.pages);
  const u64 tasks = is_direct ? direct->value().tasks : queue.counter.units();
  if (share.traced != nullptr && threadIdx.x == 0) {
    mark_start<body>(share.traced);
    if (is_direct) share.traced->items = tasks;
  }
  if (share.rows == 0) return;

  runner_type runner(site, blockIdx.x, in_shared(share.memory), share.slot_bytes);
  const unsigned per_row = runner_type::is_packed ? blockDim.x / warp_lanes : 1;
#pragma unroll 1
  for (unsigned row = 0; row < share.rows; ++row) {
    u64 task = (share.first_row + row) * per_row + runner_type::own_slot();
    if (task >= tasks) break;
    const auto* words = direct;
    if (!is_direct) {
      const auto found = found_task<body>::at(site.run, queue, task);
      words = &found.record->body;
      task = found.number;
    }
    const block_call<body> call = words->value();
    runner.run(call, call.places(task));
  }
}

/// A `handle_drain`.
template <class Tag, class Shape>
__device__ __noinline__ void drain_handles_apart(crew_desk* desk, run_state* run, run_mode mode,
                                                 const row_share share, crew_signature /*unused*/) {
  drain_rows<Tag, Shape>(desk, run, mode, share);
}

// Launch bounds do not reach a function that is called through a pointer. Before CUDA 13 nothing
// does, and a task with too many threads for its registers is a fault.
#if defined(__CUDA_ARCH__) && (defined(__NVCC__) || defined(__CUDACC_RTC__)) && \
    __CUDACC_VER_MAJOR__ >= 13
#define CDP_DETAIL_FITS_1024_THREADS __local_maxnreg__(64)
#else
#define CDP_DETAIL_FITS_1024_THREADS
#endif

template <class Tag, class Shape>
__device__ __noinline__ CDP_DETAIL_FITS_1024_THREADS void drain_handles_apart(
    crew_desk* desk, run_state* run, run_mode mode, const row_share share,
    wide_signature /*unused*/) {
  drain_rows<Tag, Shape>(desk, run, mode, share);
}

#undef CDP_DETAIL_FITS_1024_THREADS

__device__ __forceinline__ u64 row_of_block(const drain_parameters& parameters) {
  return parameters.first + parameters.order(blockIdx.x);
}

/// A block runs one row. With a loop, the compiler would take a third more registers, and the GPU
/// shares out uneven tasks best.
template <class Tag, class Shape>
__global__ void __launch_bounds__(Shape::bound) drain_handles(const drain_parameters parameters) {
  using body = typename Tag::type;
  using runner_type = task_runner<Shape, task_end::exit>;
  auto* memory = static_cast<char*>(dynamic_shared_memory());
  const auto task_in = [](u64 row) {
    return row * tasks_per_row(Shape::threads) + runner_type::own_slot();
  };
  const auto is_left_over = [&](u64 task) {
    return runner_type::is_packed && task >= parameters.queue.counter.units();
  };

  found_task<body> found{static_cast<const body_record<block_call<body>>*>(parameters.only_record),
                         task_in(blockIdx.x)};
  if (found.record == nullptr) {
    if (parameters.traced != nullptr && blockIdx.x == 0 && threadIdx.x == 0) {
      mark_start<body>(parameters.traced);
    }
    const u64 task = task_in(row_of_block(parameters));
    if (is_left_over(task)) return;
    found = found_task<body>::at(parameters.run, parameters.queue, task);
  } else if (is_left_over(found.number)) {
    return;
  }
  const auto& words = in_global(found.record)->body;
  const index place = words.value().places(found.number);
  compiler_barrier();  // The body's registers are not to add to those that a division takes.
  const block_call<body> call = words.value();
  runner_type(parameters.site(), blockIdx.x, memory, parameters.slot_bytes).run(call, place);
}

/// Hides a kernel of which it is an argument, as each shared library must opt in for its own. nvcc
/// 12.0 warns of the attribute on a kernel itself.
#if defined(__GNUC__)
struct __attribute__((visibility("hidden"))) this_library;
#else
struct this_library;
#endif

/// For over 48 KiB of shared memory. Only the host can allow a kernel that, and it cannot name a
/// body's own. This one has the registers of the heaviest body of its `Signature`, and the
/// `__shared__` variables of them all.
template <class Signature, class = this_library>
__global__ void drain_large_handles(const drain_parameters parameters) {
  call_handle_drain<Signature>(
      parameters.drain, nullptr, parameters.run, parameters.mode,
      {parameters.queue, row_of_block(parameters), 1, parameters.slot_bytes,
       blockIdx.x == 0 ? parameters.traced : nullptr, static_cast<char*>(dynamic_shared_memory())});
}

}  // namespace cdp::detail
