// What the device runtime would accept and then drop, or crash on.
#pragma once

#include <cdp/detail/fault.hpp>
#include <cdp/shape.cuh>
#include <cstdint>

namespace cdp::detail {

/// The limits that every GPU shares. Those of one kernel are checked when it is launched.
__host__ __device__ inline problem check_shape(const shape& given) {
  constexpr u64 max_threads = 1024;
  constexpr u64 max_block_z = 64;
  constexpr u64 max_grid_x = 0x7fffffff;
  constexpr u64 max_grid_yz = 65535;
  constexpr u64 max_shared_bytes = 0x7fffffff;
  const dim3 grid = given.grid();
  const dim3 block = given.block();

  if (grid.x == 0 || grid.y == 0 || grid.z == 0 || block.x == 0 || block.y == 0 || block.z == 0) {
    return {cause::empty_shape};
  }
  if (block.z > max_block_z) return {cause::block_too_deep, block.z, max_block_z};
  const u64 plane = u64{block.x} * block.y;
  if (plane > max_threads || plane * block.z > max_threads) {
    return {cause::block_too_large, plane * block.z, max_threads};
  }
  if (grid.x > max_grid_x) return {cause::grid_too_wide, grid.x, max_grid_x};
  const unsigned height = grid.y > grid.z ? grid.y : grid.z;
  if (height > max_grid_yz) return {cause::grid_too_tall, height, max_grid_yz};
  if (given.shared_bytes() > max_shared_bytes) {
    return {cause::too_much_shared, given.shared_bytes()};
  }
  return {};
}

/// A pointer that another grid will use. A child can read constant memory; a copy is given none.
__device__ inline problem check_pointer(const void* pointer, unsigned operand, bool for_copy) {
  if (pointer == nullptr) return {cause::null_pointer, operand};
  // Hides where the pointer came from. If that is a struct parameter, nvcc 12.0 answers these
  // questions at compile time, and says no to all of them.
  asm("" : "+l"(pointer));
  if (__isGlobal(pointer) != 0) return {};
  if (__isLocal(pointer) != 0) return {cause::local_pointer, operand};
  if (__isConstant(pointer) == 0) return {cause::shared_pointer, operand};
  return for_copy ? problem{cause::constant_pointer, operand} : problem{};
}

/// Whether `word`, taken as an address, is on a stack or in shared memory.
__device__ inline cause dead_space(u64 word) {
  const void* pointer = nullptr;
  asm("mov.u64 %0, %1;" : "=l"(pointer) : "l"(word));  // Hides its origin; see above.
  if (__isLocal(pointer) != 0) return cause::captured_local;
  if (__isShared(pointer) == 0) return cause::none;
  // Two neighbouring integers can spell an address in the shared window, so only the part counts
  // that this block has, after what CUDA reserves.
  constexpr unsigned reserved_bytes = 1024;
  unsigned bytes = 0;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(bytes));
  const bool is_own = bytes != 0 && __cvta_generic_to_shared(pointer) <= bytes + reserved_bytes;
  return is_own ? cause::captured_shared : cause::none;
}

__device__ inline problem check_overlap(const void* destination, const void* source, u64 bytes) {
  const auto to = reinterpret_cast<std::uintptr_t>(destination);
  const auto from = reinterpret_cast<std::uintptr_t>(source);
  const u64 distance = to > from ? to - from : from - to;
  return distance < bytes ? problem{cause::overlap, bytes, distance} : problem{};
}

/// Whether two sets of rows share a byte. Tiles of one image interleave, and share none.
__device__ inline bool rows_overlap(const char* one, u64 one_pitch, const char* other,
                                    u64 other_pitch, u64 width, u64 rows) {
  const bool swaps = one < other;
  const u64 later_pitch = swaps ? other_pitch : one_pitch;
  const u64 pitch = swaps ? one_pitch : other_pitch;
  const u64 reach = (rows - 1) * pitch + width;
  // Walks the rows of the set that starts later. With equal pitches, all lie as its first does.
  u64 at = swaps ? other - one : one - other;
#pragma unroll 1
  for (u64 left = later_pitch == pitch ? 1 : rows; left != 0 && at < reach; --left) {
    const u64 within = at % pitch;
    if (within < width || pitch - within < width) return true;
    at += later_pitch;
  }
  return false;
}

}  // namespace cdp::detail
