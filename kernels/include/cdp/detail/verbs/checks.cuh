// What the device runtime would accept and then drop, or crash on.
#pragma once

#include <cdp/detail/base/ptx.cuh>
#include <cdp/detail/base/raw_pointer.hpp>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/fault.hpp>
#include <cdp/shape.cuh>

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

__device__ inline problem check_overlap(const void* destination, const void* source, u64 bytes) {
  const auto to = reinterpret_cast<std::uintptr_t>(destination);
  const auto from = reinterpret_cast<std::uintptr_t>(source);
  const u64 distance = to > from ? to - from : from - to;
  return distance < bytes ? problem{cause::overlap, bytes, distance} : problem{};
}

/// Where a fill, a reduction or a tree writes.
template <class To>
__host__ __device__ __forceinline__ pointee<To>* output_at(To& destination) {
  static_assert(converts_to<To, void*>,
                "cdpkit: a fill or a reduction writes through a pointer that is not const; pass an "
                "address in global memory, for example from ctx.scratch<T>(1).");
  return unwrapped(destination);
}

}  // namespace cdp::detail
