// What a test can ask of the simulator. Each test starts from the seed anew.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sim {

/// Lanes that reach `__activemask()` by the same path are then found there together, as they mostly
/// are on a GPU. For a test of what runs in the calling warp.
void keep_warps_whole();

/// For a test that races on purpose.
void allow_races();

/// Also withdraws the two requests above.
void start_from_seed(std::uint64_t seed);

/// Since `start_from_seed`.
std::size_t most_pending_launches();

}  // namespace sim
