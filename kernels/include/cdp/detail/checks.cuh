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

/// Hides where a pointer came from. If that is a kernel's parameter, the compiler says which memory
/// it points to without looking, and may be wrong.
__device__ __forceinline__ const void* of_unknown_origin(const void* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// Whether it points into a `__grid_constant__` parameter. That counts as global memory, but ends
/// with its grid, and CUDA lets no other grid read it, not even a child.
__device__ __forceinline__ bool is_in_parameter(const void* pointer) {
  return __isGridConstant(of_unknown_origin(pointer)) != 0;
}

enum class pointer_use : std::uint8_t {
  written,
  copied,  // Which the caller can do at once, so it may be in a parameter.
  passed,  // To a child, which can read constant memory.
};

/// A pointer that another grid may use.
__device__ inline problem check_pointer(const void* given, unsigned operand, pointer_use use) {
  if (given == nullptr) return {cause::null_pointer, operand};
  const void* pointer = of_unknown_origin(given);
  if (__isGlobal(pointer) != 0) {
    return use != pointer_use::copied && is_in_parameter(given)
               ? problem{cause::parameter_pointer, operand}
               : problem{};
  }
  if (__isLocal(pointer) != 0) return {cause::local_pointer, operand};
  if (__isConstant(pointer) == 0) return {cause::shared_pointer, operand};
  return use == pointer_use::passed ? problem{} : problem{cause::constant_pointer, operand};
}

/// Whether `word`, taken as an address, is on a stack, in a parameter or in shared memory.
__device__ inline cause dead_space(u64 word) {
  const void* pointer = nullptr;
  asm("mov.u64 %0, %1;" : "=l"(pointer) : "l"(word));  // Hides its origin; see above.
  if (__isLocal(pointer) != 0) return cause::captured_local;
  if (__isGridConstant(pointer) != 0) return cause::captured_parameter;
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

}  // namespace cdp::detail
