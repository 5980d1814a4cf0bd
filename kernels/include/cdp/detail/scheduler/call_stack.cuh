// Lists of direct calls that wait, in the leader's shared memory. Each notes how high the stack of
// queues stood, which puts the two stacks in one order. A stack that fills up moves to a page.
#pragma once

#include <cdp/detail/scheduler/pass.cuh>

namespace cdp::detail {

static_assert(sizeof(call_stack) <= page_bytes);

/// For the two lists that a wave may leave.
__device__ __forceinline__ bool has_room(const call_stack& stack) {
  return stack.used + 2 * quads_of<call_list> <= call_stack::capacity;
}

/// For one whole warp. Leaves `list` empty.
__device__ __forceinline__ void push_list(call_stack& stack, call_list& list, list_place place) {
  list_head head = list.head;
  head.place = place;
  const unsigned quads = head.fill.quads();
  if (quads == 0) return;
  const unsigned used = stack.used;
  if (this_lane() < quads) stack.quads[used + this_lane()] = list.jobs[this_lane()];
  full_warp().sync();
  if (this_lane() == 0) {
    *reinterpret_cast<list_head*>(stack.quads + used + quads) = head;
    stack.used = used + quads + 1;
    stack.lists += 1;
    list.head.clear();
  }
  full_warp().sync();
}

/// For one whole warp.
__device__ __forceinline__ void push_steps(call_stack& stack, const sequence_lists& steps,
                                           list_place place) {
  static_assert(sequence_lists::capacity <= quads_of<call_list>);
  const unsigned used = stack.used;
  if (this_lane() < steps.used) {
    uint4 quad = steps.quads[this_lane()];
    static_assert(offsetof(list_head, place) == offsetof(uint4, w));
    if ((steps.heads >> this_lane() & 1U) != 0) quad.w = place.word;
    stack.quads[used + this_lane()] = quad;
  }
  full_warp().sync();
  if (this_lane() == 0) {
    stack.used = used + steps.used;
    stack.lists += __popc(steps.heads);
  }
  full_warp().sync();
}

/// For a stack that is not empty.
__device__ __forceinline__ const list_head* top_of(const call_stack& stack) {
  return reinterpret_cast<const list_head*>(stack.quads + stack.used - 1);
}

__device__ __forceinline__ const uint4* jobs_below(const list_head* top) {
  return reinterpret_cast<const uint4*>(top) - top->fill.quads();
}

/// The head of the top list, if that belongs to the next wave.
__device__ __forceinline__ const list_head* list_due(const scheduler_pass& pass) {
  const call_stack& stack = pass.leader.stack;
  return stack.used != 0 && top_of(stack)->place.queues_top() == pass.state.stack_size
             ? top_of(stack)
             : nullptr;
}

/// For one thread. The list stays readable until the next push.
__device__ __forceinline__ void drop_top(call_stack& stack, list_fill fill) {
  stack.used -= fill.quads() + 1;
  stack.lists -= 1;
}

/// For one whole warp: makes a list's calls the running wave's first jobs.
__device__ __forceinline__ void take_list(scheduler_pass& pass, const list_head head,
                                          const uint4* jobs) {
  if (this_lane() < head.fill.quads()) pass.desk.order.jobs[this_lane()] = jobs[this_lane()];
  if (this_lane() != 0) return;
  running_wave& wave = pass.leader.wave;
  wave.slices = head.fill.slices();
  wave.job_quads = head.fill.quads();
  wave.joins = head.place.joins();
  wave.folds = head.fill.has(list_fill::reduction);
  wave.may_call = head.fill.has(list_fill::context);
  wave.asked_items = head.items;
  wave.copies = head.copies;
}

/// For the whole block, as the last task of a wave would take a page.
__device__ __noinline__ inline void move_stack_out(run_state* run, scheduler_pass& pass) {
  call_stack& stack = pass.leader.stack;
  if (threadIdx.x == 0) pass.page = take_page(run);
  __syncthreads();
  const unsigned page = pass.page;
  if (page != no_page) {
    copy_by_block<quads_of<call_stack>>(cell_address(run, page), &stack);
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  if (page == no_page) {
    const auto* newest = reinterpret_cast<const job*>(jobs_below(top_of(stack)));
    return raise_apart(run, newest->from, {cause::workspace_full, pass.base()});
  }
  stack.used = 0;
  stack.older_page = page;
}

/// For the whole block, once the stack is empty, and before the heap is reset.
__device__ __noinline__ inline void move_stack_in(run_state* run, scheduler_pass& pass) {
  call_stack& stack = pass.leader.stack;
  const unsigned page = stack.older_page;
  __syncthreads();
  copy_by_block<quads_of<call_stack>>(&stack, cell_address(run, page));
  if (threadIdx.x == 0) free_place(run, --pass.heap.pages_in_use) = page;
  __syncthreads();
}

}  // namespace cdp::detail
