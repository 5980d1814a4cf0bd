// The verbs, and what can go wrong in one.
#pragma once

#include <cdp/detail/base/integers.hpp>
#include <cdp/detail/base/standard.hpp>
#include <cdp/source_location.hpp>

namespace cdp::detail {

enum class verb : std::uint8_t {
  run,
  run_blocks,
  run_kernel,
  spawn,
  spawn_blocks,
  reduce,
  stage,
  stage_2d,
  fill,
  fill_2d,
  launch,
  with_stream,
  run_cub,
  sequence,
  then,
  then_blocks,
  then_launch,
  input,
  allocate,
  scratch,
  fail,
  run_program,
  for_each,
  for_each_block,
  sum,
  reduce_bins,
  block_shared,
  block_scratch,
  block_reduce,
  block_scan,
  transform,
  scan,
  select,
  explore,
  recurse,
  root_explore,  // The forks that the host calls come last.
  root_recurse,
  root_transform,
  root_scan,
  root_select,
};

__host__ __device__ constexpr bool is_tree(verb called) {
  return called >= verb::explore && called <= verb::root_recurse;
}

/// The name of such a call's file is in host memory.
__host__ __device__ constexpr bool is_made_by_host(verb called) {
  return called >= verb::root_explore;
}

/// The call that made a task.
struct origin {
  const char* file;
  int line;
  verb called;
};

__host__ __device__ inline origin origin_of(verb called, source_location where) {
  return {where.file, where.line, called};
}

/// Each cause says what `value` and `limit` of its `problem` hold.
enum class cause : std::uint8_t {
  none,
  user_failure,           // value: the user's code
  workspace_full,         // value: queues waiting on the stack; limit: bytes asked for, if known
  too_many_elements,      // value, limit: the elements asked for, and the size of one
  too_many_queues,        //
  too_many_records,       //
  too_many_items,         // value: the count or size at fault, if known
  too_many_blocks,        // value: the same
  too_many_tasks,         // limit: on one warp's stack
  tree_too_deep,          //
  too_many_waves,         // limit: waves
  cancelled,              //
  no_input,               //
  wrong_input,            // value, limit: the sizes asked for and given
  empty_shape,            //
  block_too_large,        // value, limit: threads
  block_too_deep,         // value, limit: block.z
  grid_too_wide,          // value, limit: grid.x
  grid_too_tall,          // value, limit: the larger of grid.y and grid.z
  block_over_budget,      // value, limit: threads, and what the kernel's registers or bounds allow
  too_much_shared,        // value: bytes
  too_much_block_shared,  // value: bytes
  over_card_shared,       // value, limit: bytes
  shared_variables,       // value: their bytes
  shared_used_up,  // value, limit: the bytes that a task has asked for, and that its call stated
  threads_left,    //
  arena_full,  // value, limit: the bytes asked for, and the arena's; or too many elements, and 0
  bin_out_of_range,       // value, limit: the bin, and their number
  too_many_bins,          // value: their number
  count_too_narrow,       // value, limit: the items, and the most that the type holds
  null_kernel,            //
  null_pointer,           // value: the operand
  local_pointer,          // value: the operand
  shared_pointer,         // value: the operand
  constant_pointer,       // value: the operand
  parameter_pointer,      // value: the operand
  overlap,                // value, limit: bytes copied, and the distance between the two pointers
  rows_overlap,           //
  copies_overlap,         // value: the operand; limit: the line of the call that writes there
  pitch_too_small,        // value, limit: the pitch, and a row's bytes
  pitch_misaligned,       // value, limit: the pitch, and the element's alignment
  captured_local,         // value: the address's offset in the body
  captured_shared,        // value: the same
  captured_parameter,     // value: the same
  captured_by_reference,  // value: the same
  child_overdue,          // limit: the deadline, in nanoseconds
  stack_too_small,        // value, limit: the bytes of a thread's stack that are needed, and set
  stream_failed,          // value: the status
  no_storage_size,        //
  runtime_failed,         // value: the device runtime's status
};

/// For a launch from the device. The first is what CUDA gives, and the second what its guide says.
__host__ __device__ constexpr bool may_mean_full_pool(cudaError_t status) {
  return status == cudaErrorLaunchPendingCountExceeded || status == cudaErrorLaunchOutOfResources;
}

/// Operands of a copy, a fill or a reduction. Those of a launch are its arguments, counted from 1.
constexpr unsigned destination_operand = 0;
constexpr unsigned source_operand = 1;
constexpr unsigned total_operand = 2;  // A scan's total, or a select's count.

struct problem {
  cause what;
  u64 value;
  u64 limit;

  // Not constexpr: nvcc would keep constant ones in globals that the linker confuses between files.
  __host__ __device__ __forceinline__ problem(cause found = cause::none, u64 given = 0,
                                              u64 allowed = 0)
      : what(found), value(given), limit(allowed) {}
};

}  // namespace cdp::detail
