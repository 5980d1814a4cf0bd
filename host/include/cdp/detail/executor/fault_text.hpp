// From a fault's numbers to an exception that names the cause and the remedy.
#pragma once

#include <cdp/detail/executor/workspace_advice.hpp>
#include <cdp/detail/state/run_state.hpp>
#include <cdp/detail/support/verb_names.hpp>
#include <cdp/error.hpp>
#include <string>

namespace cdp::detail {

/// What the host knows of a fault beyond the device's report.
struct fault_setting {
  workspace_facts workspace;
  u64 runs_stopped = 0;                    // Queued behind the one that faulted.
  cudaError_t later_status = cudaSuccess;  // What the stream ended with.
};

struct explanation {
  error_kind kind;
  std::string text;
};

CDP_DETAIL_COLD inline explanation explain_pointer(const fault_report& report, const char* space) {
  const bool is_argument = report.called == verb::launch || report.called == verb::then_launch;
  const bool is_source = report.found.value == source_operand;
  const bool is_total = report.found.value == total_operand;
  const bool selects = report.called == verb::select || report.called == verb::root_select;
  const bool is_result = report.called == verb::reduce || report.called == verb::reduce_bins ||
                         report.called >= verb::transform;
  const std::string operand = is_argument ? "argument " + std::to_string(report.found.value)
                              : is_source ? "the source"
                              : is_total  ? (selects ? "the count" : "the total")
                              : is_result ? "the output"
                                          : "the destination";
  if (space == nullptr) {
    return {error_kind::bad_pointer,
            operand + " is a null pointer. Pass a pointer to global memory" +
                (is_argument
                     ? ", or if the kernel expects null, write nullptr or cdp::nullable(pointer)."
                     : ".")};
  }
  const std::string remedy = " global memory first, for example to ctx.allocate().";
  const std::string consequence =
      is_argument ? "a child grid cannot reach. Copy it to" + remedy
      : is_source ? "a copy cannot read. Copy it to" + remedy
                  : "a fork cannot write. Give it global memory, for example from ctx.allocate().";
  return {error_kind::bad_pointer,
          operand + " points to " + space + " memory, which " + consequence};
}

CDP_DETAIL_COLD inline explanation explain_capture(const problem& found, const std::string& place) {
  return {error_kind::bad_pointer, "the body holds, at byte " + std::to_string(found.value) +
                                       ", an address " + place +
                                       ", which will be dead when it runs. Capture values, not [&] "
                                       "or `this`; write [*this] or copy the members."};
}

CDP_DETAIL_COLD inline explanation explain_full_workspace(const problem& found,
                                                          const workspace_facts& workspace) {
  std::string text = "the workspace of " + size_text(workspace.bytes) + " is full";
  if (found.what == cause::too_many_elements) {
    text += ", as any would be: this call asks for " + std::to_string(found.value) +
            " elements of size " + std::to_string(found.limit) + "." + huge_size_text(found.value);
    return {error_kind::workspace_full, text};
  }
  if (found.what == cause::tree_too_deep) {
    text +=
        ", with a tree's waiting tasks. Check that its recursion ends, and fork a wide loop as "
        "two halves";
  }
  if (found.value > open_queues) {
    text += ", with " + std::to_string(found.value) +
            " queues waiting in a deep recursion. Check that it ends";
  }
  return {error_kind::workspace_full, text + ". " + workspace_advice(workspace, found.limit)};
}

CDP_DETAIL_COLD inline explanation explain_full_arena(const problem& found) {
  const std::string asked = std::to_string(found.value);
  if (found.limit == 0) {
    return {error_kind::arena_full, "the arena is full, as any would be: this call asks for " +
                                        asked + " elements." + huge_size_text(found.value)};
  }
  return {error_kind::arena_full,
          "the arena of " + size_text(found.limit) + " is full, and this call wants " + asked +
              " bytes more. Call grow() on it with at least its missing_bytes(), or reset() it."};
}

/// `size` is the one at fault, or 0 if the device no longer knew it.
CDP_DETAIL_COLD inline explanation explain_too_many(const std::string& what, u64 size) {
  return {error_kind::limit_exceeded,
          "one wave holds " + what + " of one body type" +
              (size == 0 ? "." : ": this call was given " + std::to_string(size) + ".") +
              huge_size_text(size)};
}

CDP_DETAIL_COLD inline explanation explain_overlap(u64 bytes, u64 distance) {
  const std::string size = std::to_string(bytes);
  if (bytes >= absurd_size) {
    return {error_kind::limit_exceeded,
            "it asks for " + size + " bytes, more than any memory holds." + huge_size_text(bytes)};
  }
  return {error_kind::bad_pointer, "the source and the destination overlap: they are " +
                                       std::to_string(distance) +
                                       " bytes apart, and the copy has " + size + "." +
                                       unless_negative(bytes, " Stage through a second buffer.")};
}

/// For a call of the device runtime.
CDP_DETAIL_COLD inline std::string launch_advice(cudaError_t status, const char* usual) {
  if (!may_mean_full_pool(status)) return remedy_for(status, usual);
  const std::string remedy =
      "run fewer executors or raw launches at once, or raise "
      "cudaLimitDevRuntimePendingLaunchCount, which slows every launch.";
  return (status == cudaErrorLaunchOutOfResources
              ? "The block has more threads than its registers allow, or the launch pool is full. "
                "Use a smaller block, or else "
              : "The launch pool is full: ") +
         remedy;
}

CDP_DETAIL_COLD inline explanation explain(const fault_report& report,
                                           const fault_setting& setting) {
  const problem& found = report.found;
  const std::string value = std::to_string(found.value);
  const std::string limit = std::to_string(found.limit);
  const auto status = [&] { return static_cast<cudaError_t>(found.value); };
  constexpr error_kind shape = error_kind::bad_shape;
  constexpr error_kind too_much = error_kind::limit_exceeded;
  switch (found.what) {
    case cause::user_failure:
      return {error_kind::user_failure, "the run was stopped with code " +
                                            std::to_string(static_cast<int>(found.value)) + "."};
    case cause::workspace_full:
    case cause::tree_too_deep:
    case cause::too_many_elements: return explain_full_workspace(found, setting.workspace);
    case cause::too_many_queues:
      return {too_much,
              "one wave needs more than " + std::to_string(keyed_queues) +
                  " queues. Use fewer body types in a wave, or move some to a continuation."};
    case cause::too_many_records:
      return {too_much, "one wave holds more than " + std::to_string(slot_mask) +
                            " calls of one body type. Make fewer calls with more items each, or "
                            "move some to a continuation."};
    case cause::too_many_items: return explain_too_many("2^46 or more items", found.value);
    case cause::too_many_blocks: return explain_too_many("2^38 or more blocks", found.value);
    case cause::too_many_tasks:
      return {too_much, "over " + limit +
                            " tasks wait in one part of the tree. Check that its recursion ends, "
                            "and fork a wide loop as two halves."};
    case cause::too_many_waves:
      return {error_kind::too_many_waves,
              "its work would pass the limit of " + limit +
                  " waves. Check that the loop ends, or raise executor_options::max_waves."};
    case cause::cancelled:
      return {error_kind::cancelled,
              "the run was cancelled, and this call's work was left undone."};
    case cause::no_input:
      return {error_kind::wrong_input,
              "this run has no input. Start it with executor::with_input(value)."};
    case cause::wrong_input:
      return {error_kind::wrong_input, "the type asked for (" + value +
                                           " bytes) is not the type of the run's input (" + limit +
                                           " bytes). Name the type given to executor::with_input."};
    case cause::empty_shape:
      return {shape,
              "the grid or the block has a dimension of zero. Use cdp::cover(count, threads), "
              "which launches nothing for a count of zero."};
    case cause::block_too_large:
      return {shape, "the block has " + value + " threads, and the device allows " + limit + "." +
                         unless_negative(found.value, " Use more blocks of fewer threads.")};
    case cause::block_too_deep:
      return {shape, "block.z is " + value + ", and the device allows " + limit + "." +
                         unless_negative(found.value, " Put the long side in block.x.")};
    case cause::grid_too_wide:
      return {shape, "grid.x is " + value + " or more, and the device allows " + limit +
                         ". Give each thread several items, and check the count: a negative one "
                         "converts to a huge one."};
    case cause::grid_too_tall:
      return {shape, "grid.y or grid.z is " + value + ", and the device allows " + limit + "." +
                         unless_negative(found.value, " Put the long side in grid.x.")};
    case cause::block_over_budget:
      return {shape, "the block has " + value +
                         " threads, and this kernel's registers or launch bounds allow " + limit +
                         ". Use more blocks of fewer threads."};
    case cause::too_much_shared:
      return {shape, "the block asks for " + value +
                         " bytes of dynamic shared memory, more than this kernel may have." +
                         unless_negative(found.value,
                                         " Ask for less, or from the host raise its "
                                         "cudaFuncAttributeMaxDynamicSharedMemorySize, up to the "
                                         "GPU's cudaDevAttrMaxSharedMemoryPerBlockOptin.")};
    case cause::too_much_block_shared:
      return {shape,
              "the block asks for " + value +
                  " bytes of dynamic shared memory, and may have 48 KiB with its static shared "
                  "memory." +
                  unless_negative(
                      found.value,
                      " Ask for less, or launch a kernel of your own that has opted in to more. A "
                      "body that takes a cdp::block may have all that the GPU allows.")};
    case cause::over_card_shared:
      return {shape, "each task asks for " + value +
                         " bytes of shared memory, and on this GPU may have " + limit + "." +
                         unless_negative(found.value,
                                         " Ask for less, and keep the rest in block.scratch().")};
    case cause::shared_variables:
      return {shape, "its task has " + value + " bytes of __shared__ variables, " +
                         (is_tree(report.called)
                              ? "and is promised only 24 KiB. Keep the rest in a local array."
                              : "which take its block past 48 KiB. Take that memory from "
                                "block.shared(), which may have all that the GPU allows.")};
    case cause::shared_used_up:
      return {error_kind::bad_argument,
              "the task has now asked for " + value +
                  " bytes of shared memory, and its call stated " + limit +
                  ". Give the total after the body, as in spawn_blocks<256>(count, body, bytes)."};
    case cause::threads_left:
      return {error_kind::bad_argument,
              "it needs all the task's threads, and some have returned from the body. Let those "
              "call it too, with a value that changes nothing."};
    case cause::arena_full: return explain_full_arena(found);
    case cause::bin_out_of_range:
      return {error_kind::bad_argument,
              "its map gave bin " + std::to_string(static_cast<long long>(found.value)) +
                  ", and there are " + limit +
                  ". Clamp the bin, or add one for the items that you do not want."};
    case cause::too_many_bins:
      return {too_much, "it was given " + value + " bins, and takes fewer than 2^32 - 1." +
                            huge_size_text(found.value)};
    case cause::count_too_narrow:
      return {too_much,
              "it was given " + value + " items, and the type of its count holds at most " + limit +
                  ". Count in a wider type, such as std::size_t." + huge_size_text(found.value)};
    case cause::null_kernel:
      return {error_kind::bad_pointer, "the kernel is a null pointer. Name a __global__ function."};
    case cause::null_pointer: return explain_pointer(report, nullptr);
    case cause::local_pointer: return explain_pointer(report, "local");
    case cause::shared_pointer: return explain_pointer(report, "shared");
    case cause::constant_pointer: return explain_pointer(report, "constant");
    case cause::parameter_pointer:
      return explain_pointer(report, "a __grid_constant__ parameter's");
    case cause::overlap: return explain_overlap(found.value, found.limit);
    case cause::rows_overlap:
      return {error_kind::bad_pointer,
              "rows of the source and of the destination overlap. Stage through a second buffer."};
    case cause::copies_overlap:
      return {error_kind::bad_pointer,
              std::string(found.value == source_operand ? "the source" : "the destination") +
                  " overlaps what the call at line " + limit +
                  " writes in the same wave, and copies of one wave are unordered. Move one of "
                  "them to a continuation."};
    case cause::pitch_too_small:
      return {error_kind::bad_argument,
              "a pitch of " + value + " bytes is less than a row of " + limit + "." +
                  unless_negative(found.limit,
                                  " Give the pitch in bytes, from one row's start to the next.")};
    case cause::pitch_misaligned:
      return {error_kind::bad_argument,
              "a pitch of " + value + " bytes is no multiple of the element's alignment, " + limit +
                  ". Give the pitch in bytes, from one row's start to the next."};
    case cause::captured_local: return explain_capture(found, "on a thread's stack");
    case cause::captured_shared: return explain_capture(found, "in shared memory");
    case cause::captured_parameter: return explain_capture(found, "in a kernel's parameter");
    case cause::captured_by_reference:
      return {error_kind::bad_pointer,
              "the body holds, at byte " + value +
                  ", the address of one of the program's locals, which no other thread can reach. "
                  "Capture values with [=], not [&] or `this`, and get results from team.sum, "
                  "team.reduce or global memory."};
    case cause::child_overdue:
      return {error_kind::deadline_missed,
              "its child grids had not ended after " + std::to_string(found.limit / 1'000'000) +
                  " ms. If they need longer, raise executor_options::child_deadline. If not, they "
                  "cannot start while the program lives: start this work from a continuation of "
                  "executor::run."};
    case cause::stack_too_small:
      return {error_kind::limit_exceeded,
              "the program has recursed too deeply: this call needs " + value +
                  " bytes of stack, and a thread has " + limit +
                  ". Check that the recursion ends, or first call "
                  "cudaDeviceSetLimit(cudaLimitStackSize, bytes) with more."};
    case cause::stream_failed:
      return {error_kind::cuda,
              "its function ended with " + status_text(status()) + ". " +
                  launch_advice(status(), "Check the launches and calls that it makes.")};
    case cause::no_storage_size:
      return {error_kind::bad_argument,
              "its function did not set the size of its storage. Take the size as std::size_t&, "
              "and pass it to CUB."};
    case cause::runtime_failed:
      return {error_kind::cuda,
              "the device runtime refused it with " + status_text(status()) + ". " +
                  launch_advice(status(), "Check that the same call works from the host.")};
    case cause::none: break;
  }
  return {error_kind::cuda,
          "the fault's report is damaged. Run the program under compute-sanitizer."};
}

CDP_DETAIL_COLD inline error to_error(const fault_report& report, const fault_setting& setting) {
  const source_location where{is_made_by_host(report.called) ? report.host_file : report.file,
                              report.line};
  const explanation why = explain(report, setting);
  error_facts facts = facts_at(why.kind, where);
  facts.wave = report.wave;
  if (report.found.what == cause::user_failure) {
    facts.user_code = static_cast<int>(report.found.value);
  }
  if (report.found.what == cause::runtime_failed || report.found.what == cause::stream_failed) {
    facts.status = static_cast<cudaError_t>(report.found.value);
  }

  std::string message = std::string(name_of(report.called)) + " at " + place_text(where) +
                        " (wave " + std::to_string(report.wave) + "): " + why.text;
  if (setting.runs_stopped != 0) {
    message += " Runs queued behind this one were stopped after their roots: " +
               std::to_string(setting.runs_stopped) + ".";
  }
  if (setting.later_status != cudaSuccess) {
    facts.status = setting.later_status;
    message += " The run then failed with " + status_text(facts.status) + "." +
               sticky_advice(facts.status);
  }
  return {message, facts};
}

/// The same error for a problem that the host finds before a run starts.
CDP_DETAIL_COLD inline error to_error(const problem& found, verb called, source_location where) {
  fault_report report{};
  report.found = found;
  report.called = called;
  const explanation why = explain(report, {});
  return {std::string(name_of(called)) + " at " + place_text(where) + ": " + why.text,
          facts_at(why.kind, where)};
}

}  // namespace cdp::detail
