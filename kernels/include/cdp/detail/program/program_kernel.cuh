// The one kernel of a program's run: a crew, whose leader has the program in one of its threads.
#pragma once

#include <cdp/team.cuh>

namespace cdp::detail {

/// Of the program's stack, for serving a call and for an ordinary body. A launch takes more, so a
/// stack that the linker could size always has this.
constexpr unsigned reserved_stack_bytes = 448;

/// For the leader's whole block. It ends with a barrier.
template <class = void>
__device__ __noinline__ void begin_program(program_pass& shared, const void* kernel,
                                           u64 child_deadline_ns, unsigned stack_bytes) {
  program_pass& pass = own_pass(shared);
  run_state* run = run_of(pass);
  take_over(run, pass);
  // The heap is empty, and has many times as much, so the first cells need no claim.
  auto* posted = reinterpret_cast<posted_word*>(cell_address(run, pass.layout.first_cell));
#pragma unroll
  for (unsigned i = 0; i < most_posted_words; i += crew_threads) posted[i + threadIdx.x].word = 0;
  if (threadIdx.x == 0) {
    pass.runs_program = true;
    pass.desk.needs_scheduler = pass.faulted ? 1 : 0;
    pass.kernel = kernel;
    const unsigned usable = max_of(stack_bytes, reserved_stack_bytes) - reserved_stack_bytes;
    pass.stack_floor = max_of(pass.layout.stack_top, usable) - usable;
    pass.posted = posted;
    run->heap.claimed = heap_claims::of(most_posted_words * sizeof(posted_word) / cell_bytes, 0);
    pass.limits = {child_deadline_ns, stack_bytes, false};
    pass.has_probed = pass.children_start = pass.has_lost_worker = pass.ran_backwards = false;
    run->crew.program.workers_sent += gridDim.x - 1;
  }
  __syncthreads();
}

template <class Program>
__device__ __forceinline__ void call_program([[maybe_unused]] const Program& program,
                                             [[maybe_unused]] program_pass& pass) {
#if defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copyable_v<Program>,
                "cdpkit: a program must be trivially copyable; capture pointers to device memory, "
                "not containers.");
  static_assert(callable_with<Program, team&>,
                "cdpkit: a program must be callable on a const object as program(team); give it "
                "one parameter, a cdp::team.");
  if constexpr (callable_with<Program, team&>) {
    team own(&pass);
    program(own);
  }
#endif
}

/// All of `kernel`, whose first two parameters are these.
template <class Program>
__device__ __forceinline__ void be_program_crew(const void* kernel, run_state* run,
                                                const program_settings& settings,
                                                const Program& program) {
  // The leader stands in for the first block of a grid of workers.
  if (settings.only_works && blockIdx.x == 0) return;
  program_pass& pass = *static_cast<program_pass*>(dynamic_shared_memory());
  if (__syncthreads_or(threadIdx.x == 0 && enrol(run, pass)) == 0) {
    if (threadIdx.x == 0) report_gone(run);
    return;
  }
  if (pass.desk.rank != 0) return work_for_program(pass);

  begin_program(pass, kernel, settings.child_deadline_ns, settings.stack_bytes);
  if (threadIdx.x == program_thread) {
    call_program(program, pass);
    pass.call.kind = call_kind::end;
    join_call(pass);
  } else {
    while (join_call(pass)) {
    }
  }
}

template <class Program>
__global__ void __launch_bounds__(crew_threads)
    run_program(run_state* run, const program_settings settings, const Program program) {
  be_program_crew(kernel_address(&run_program<Program>), run, settings, program);
}

}  // namespace cdp::detail
