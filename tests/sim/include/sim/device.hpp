// What device code can ask of the simulator. cuda_on_cpu.hpp gives these CUDA's names.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// CUDA defines these for nvcc alone.
#if !defined(cudaStreamTailLaunch)
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#endif

namespace sim {

struct position {
  uint3 thread_index;
  uint3 block_index;
  dim3 block_size;
  dim3 grid_size;
  unsigned lane;
};

const position& here();

enum class collective : std::uint8_t { sync, shuffle, ballot, match, bitwise_or, sum };

/// Waits for the live lanes of `mask`. Only `sync` orders memory.
std::uint64_t exchange(collective what, unsigned mask, std::uint64_t value, unsigned source = 0);

/// Some of the lanes that are at this call, by the same path.
unsigned active_mask();

/// Returns how many threads voted true.
int block_barrier(bool vote);

/// The two halves of `fence`.
void acquire();
void release();

void fence();

/// An access that may meet others, as an atomic or a volatile one may.
enum class strong_access : std::uint8_t { load, store, update };

/// Comes right before the access. Other threads may run in it.
void announce(strong_access what, const void* address, std::size_t bytes);

/// For a plain read that the compiler does not report. The range may be empty.
void announce_read(const char* begin, const char* end);

/// Whether a cached load of `address` may miss the last write to it, and is chosen to.
bool reads_stale(const void* address);

void sleep_for(unsigned nanoseconds);
std::uint64_t clock_ns();
[[noreturn]] void end_thread();
[[noreturn]] void trap();

enum class space : std::uint8_t { global, local, shared, constant };
space space_of(const void* address);
bool is_on_fiber_stack(const void* address);
void* dynamic_shared();

/// As on sm_90, parameters start this far past a boundary of 128 bytes.
constexpr std::size_t parameter_skew = 16;

struct signature {
  void (*call)(const void* kernel, const char* parameters);
  void (*pack)(char* parameters, void** arguments);
};

const void* register_kernel(const void* kernel, const signature& types);

void* parameter_buffer(const void* kernel, dim3 grid, dim3 block, std::size_t shared_bytes);
cudaError_t launch_from_device(void* buffer, cudaStream_t stream);

}  // namespace sim
