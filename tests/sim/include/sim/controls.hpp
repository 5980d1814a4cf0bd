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

/// At most `most_resident` blocks then run together, and one that could start waits for about
/// `delay` turns of the others.
void ration_blocks(std::size_t most_resident, unsigned delay);

/// Whether children start while their parents live. If so, at least two blocks are resident.
void start_children(bool beside_parents);

/// Also withdraws the requests above.
void start_from_seed(std::uint64_t seed);

/// Since `start_from_seed`.
std::size_t most_pending_launches();

}  // namespace sim
