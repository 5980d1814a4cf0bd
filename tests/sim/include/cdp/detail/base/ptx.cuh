// The simulator's version. The real one says what each function is for.
#pragma once

#include <cdp/detail/base/integers.hpp>
#include <sim/device.hpp>

namespace cdp::detail {

constexpr bool has_clean_padding = false;

inline unsigned this_lane() { return sim::here().lane; }
inline u64 gpu_clock() { return sim::clock_ns(); }
inline unsigned cycle_clock() { return static_cast<unsigned>(sim::clock_ns()); }
inline void* dynamic_shared_memory() { return sim::dynamic_shared(); }
inline void* tree_shared_memory() { return sim::dynamic_shared(); }
inline void loose_barrier() { sim::block_barrier(false); }
[[noreturn]] inline void end_thread() { sim::end_thread(); }

template <class T>
T* in_global(T* pointer) {
  return pointer;
}

template <class T>
T* in_shared(T* pointer) {
  return pointer;
}

template <class T>
SIM_UNWATCHED T load_fresh(const T* address) {
  sim::announce(sim::strong_access::load, static_cast<const void*>(address), sizeof(T));
  return *static_cast<const volatile T*>(address);
}

template <class T>
T load_cached(const T* address) {
  const T value = load_fresh(address);
  return sim::reads_stale(address) ? 0 : value;
}

template <class T>
SIM_UNWATCHED void store_fresh(T* address, std::common_type_t<T> value) {
  sim::announce(sim::strong_access::store, static_cast<const void*>(address), sizeof(T));
  *static_cast<volatile T*>(address) = value;
}

inline u64 load_acquire(const u64* address) {
  const u64 value = load_fresh(address);
  sim::acquire();
  return value;
}

inline void fence_release() { sim::release(); }

inline void add_release(u64* total, u64 amount) {
  sim::release();
  atomicAdd(total, amount);
}

inline unsigned swap_acquire(unsigned* word, unsigned value) {
  const unsigned before = atomicExch(word, value);
  sim::acquire();
  return before;
}

inline u64 add_acquire(u64* total, u64 amount) {
  const u64 before = atomicAdd(total, amount);
  sim::acquire();
  return before;
}

inline u64 clear_acquire(u64* word, u64 bits) {
  const u64 before = sim::update(word, [=](u64 old) { return old & ~bits; });
  sim::acquire();
  return before;
}

inline unsigned count_down(unsigned* count, unsigned amount) {
  sim::release();
  const unsigned before = atomicSub(count, amount);
  sim::acquire();
  return before;
}

template <class T>
SIM_UNWATCHED T load_partly_used(const void* address, const char* begin, const char* end) {
  const auto* first = static_cast<const char*>(address);
  sim::announce_read(max_of(begin, first), min_of(end, first + sizeof(T)));
  return *static_cast<const T*>(address);
}

inline void add_without_result(u64* total, u64 amount) { atomicAdd(total, amount); }
inline void keep_value(unsigned /*value*/) {}
inline void compiler_barrier() { asm volatile("" ::: "memory"); }

template <class T>
void keep_in_register(T*& /*address*/) {}

inline u64 opaque(u64 item) { return item; }
inline unsigned opaque(unsigned lane) { return lane; }
inline const void* of_unknown_origin(const void* pointer) { return pointer; }

// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline const void* as_address(u64 word) { return reinterpret_cast<const void*>(word); }

inline bool is_on_stack(u64 word) { return sim::is_on_fiber_stack(as_address(word)); }

/// A fiber's frames say nothing of a GPU's.
inline unsigned stack_pointer() { return 0; }

inline bool is_in_own_shared(const void* pointer) {
  return sim::space_of(pointer) == sim::space::shared;
}

inline u64 parameters_start(const void* /*first*/) { return sim::parameter_skew; }

}  // namespace cdp::detail
