// The kinds of memory. Device and pinned memory come from one arena.
#include <link.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cstring>

#include "api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
extern "C" __attribute__((weak)) const char __start_sim_constant[];
extern "C" __attribute__((weak)) const char __stop_sim_constant[];
// NOLINTEND(bugprone-reserved-identifier)

namespace sim {

char* const arena = static_cast<char*>(mmap(nullptr, arena_bytes, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
char* static_shared_start = nullptr;
std::size_t static_shared_bytes = 0;

namespace {

constexpr std::size_t page = 4096;

struct allocation {
  std::size_t bytes;
  cudaMemoryType type;

  /// With a page or more to spare, for AddressSanitizer.
  [[nodiscard]] std::size_t room() const { return (bytes / page + 2) * page; }
};

std::map<char*, allocation> allocations;
block* shared_memory_owner = nullptr;

bool is_within(const void* address, const void* start, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
         bytes;
}

cudaError_t allocate(void** start, allocation wanted) {
  return api_call([&] {
    char* free = arena + page;
    for (const auto& [taken, other] : allocations) {
      if (static_cast<std::size_t>(taken - free) >= wanted.room()) break;
      free = taken + other.room();
    }
    if (wanted.bytes > arena_bytes || wanted.room() > arena_bytes - (free - arena)) {
      return cudaErrorMemoryAllocation;
    }
    ASAN_POISON_MEMORY_REGION(free - page, page + wanted.room());
    ASAN_UNPOISON_MEMORY_REGION(free, wanted.bytes);
    // New memory holds anything, but filling all of a workspace would take longer than most tests.
    std::memset(free, 0xa5, std::min(wanted.bytes, std::size_t{2} << 20));
    allocations.emplace(free, wanted);
    *start = free;
    return cudaSuccess;
  });
}

cudaError_t release(void* start) {
  cudaDeviceSynchronize();
  return api_call([&] {
    const auto found = allocations.find(static_cast<char*>(start));
    if (found == allocations.end()) return cudaErrorInvalidValue;
    forget_accesses(start, found->second.room());
    madvise(start, found->second.room(), MADV_DONTNEED);
    ASAN_POISON_MEMORY_REGION(start, found->second.room());
    allocations.erase(found);
    return cudaSuccess;
  });
}

}  // namespace

void find_static_shared() {
  // The first object is the program.
  dl_iterate_phdr(
      [](dl_phdr_info* program, std::size_t /*size*/, void* /*unused*/) {
        static_shared_start = static_cast<char*>(program->dlpi_tls_data);
        for (int i = 0; i < program->dlpi_phnum; ++i) {
          if (program->dlpi_phdr[i].p_type == PT_TLS)
            static_shared_bytes = program->dlpi_phdr[i].p_memsz;
        }
        return 1;
      },
      nullptr);
}

void give_shared_memory_to(block* next) {
  block* last = std::exchange(shared_memory_owner, next);
  if (last == next) return;
  if (last != nullptr)
    last->static_shared.assign(static_shared_start, static_shared_start + static_shared_bytes);
  std::copy(next->static_shared.begin(), next->static_shared.end(), static_shared_start);
}

void forget_shared_memory_of(const block* ended) {
  if (shared_memory_owner == ended) shared_memory_owner = nullptr;
}

void* dynamic_shared() { return gpu.current->home->dynamic_shared.data(); }

space space_of(const void* address) {
  if (is_on_own_stack(address)) return space::local;
  if (is_within(address, static_shared_start, static_shared_bytes) ||
      is_within(address, dynamic_shared(), gpu.current->home->grid->shared_bytes)) {
    return space::shared;
  }
  const bool is_constant =
      is_within(address, __start_sim_constant, __stop_sim_constant - __start_sim_constant);
  return is_constant ? space::constant : space::global;
}

}  // namespace sim

using namespace sim;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
extern "C" {

/// Locals must be on their fibers' stacks, to be told from global memory.
const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }

cudaError_t cudaMalloc(void** start, std::size_t bytes) {
  return allocate(start, {bytes, cudaMemoryTypeDevice});
}

cudaError_t cudaHostAlloc(void** start, std::size_t bytes, unsigned /*flags*/) {
  return allocate(start, {bytes, cudaMemoryTypeHost});
}

cudaError_t cudaFree(void* start) { return release(start); }
cudaError_t cudaFreeHost(void* start) { return release(start); }

cudaError_t cudaHostGetDevicePointer(void** mapped, void* start, unsigned /*flags*/) {
  *mapped = start;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return api_call([&] {
    *free = *total = arena_bytes;
    for (const auto& entry : allocations) *free -= entry.second.room();
    return cudaSuccess;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* place, const void* address) {
  return api_call([&] {
    *place = {};
    for (const auto& [start, each] : allocations) {
      if (is_within(address, start, each.bytes)) place->type = each.type;
    }
    return cudaSuccess;
  });
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
