#pragma once

#include <cdp/detail/state/fault.hpp>

namespace cdp::detail {

inline const char* name_of(verb called) {
  switch (called) {
    case verb::run: return "run";
    case verb::run_blocks: return "run_blocks";
    case verb::run_kernel: return "run_kernel";
    case verb::spawn: return "spawn";
    case verb::spawn_blocks: return "spawn_blocks";
    case verb::reduce: return "reduce";
    case verb::stage: return "stage";
    case verb::stage_2d: return "stage_2d";
    case verb::fill: return "fill";
    case verb::fill_2d: return "fill_2d";
    case verb::launch: return "launch";
    case verb::with_stream: return "with_stream";
    case verb::run_cub: return "run_cub";
    case verb::sequence: return "sequence";
    case verb::then: return "then";
    case verb::then_blocks: return "then_blocks";
    case verb::then_launch: return "then_launch";
    case verb::input: return "input";
    case verb::allocate: return "allocate";
    case verb::scratch: return "scratch";
    case verb::fail: return "fail";
    case verb::run_program: return "run_program";
    case verb::for_each: return "for_each";
    case verb::for_each_block: return "for_each_block";
    case verb::sum: return "sum";
    case verb::reduce_bins: return "reduce_bins";
    case verb::block_shared: return "block.shared";
    case verb::block_scratch: return "block.scratch";
    case verb::block_reduce: return "block.reduce";
    case verb::block_scan: return "block.scan";
    case verb::transform:
    case verb::root_transform: return "transform";
    case verb::scan:
    case verb::root_scan: return "scan";
    case verb::select:
    case verb::root_select: return "select";
    case verb::explore:
    case verb::root_explore: return "explore";
    case verb::recurse:
    case verb::root_recurse: return "recurse";
  }
  return "a verb";
}

}  // namespace cdp::detail
