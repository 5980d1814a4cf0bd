// Happens-before: an access to global or shared memory must be ordered after the last write there,
// and a write after the last read too, unless both are strong.
//
// Code that is compiled with -fsanitize=thread reports each access to the functions at the end.
// ThreadSanitizer's own runtime is not linked: it knows no fences, and too few threads.
#include <sys/mman.h>

#include <cstring>
#include <unordered_map>

#include "machine.hpp"

namespace sim {
namespace {

struct stamp {
  u64 thread : 27;  // 0 for none.
  u64 time : 36;
  u64 is_strong : 1;

  bool operator==(const stamp& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};

struct history {
  stamp write;
  stamp read;
};

constexpr std::size_t most_shared_bytes = std::size_t{4} << 20;

// For each byte of the arena, then of the static shared memory, then of the dynamic.
history* const histories = static_cast<history*>(
    mmap(nullptr, (arena_bytes + 2 * most_shared_bytes) * sizeof(history), PROT_READ | PROT_WRITE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

/// What the strong writes to each word have released.
std::unordered_map<const void*, clock> releases;

std::size_t offset_from(const void* start, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
}

history* shared_history_of(const void* address, const block& home) {
  const std::size_t in_static = offset_from(static_shared_start, address);
  if (in_static < static_shared_bytes) return histories + arena_bytes + in_static;
  const std::size_t in_dynamic = offset_from(home.dynamic_shared.data(), address);
  return in_dynamic < home.grid->shared_bytes
             ? histories + arena_bytes + most_shared_bytes + in_dynamic
             : nullptr;
}

bool is_ordered(const stamp& earlier) {
  const thread& own = *gpu.current;
  return earlier.thread == 0 || earlier.thread == own.number ||
         own.known.covers(earlier.thread, earlier.time);
}

void check(const stamp& earlier, const char* did, const stamp& now, bool writes, bool is_shared) {
  if ((earlier.is_strong != 0 && now.is_strong != 0) || is_ordered(earlier)) return;
  if (is_shared) {
    // All blocks have their shared memory at the same addresses.
    const std::vector<thread>& own = gpu.current->home->threads;
    if (earlier.thread < own.front().number || earlier.thread > own.back().number) return;
  }
  stop(std::string("Data race: ") + thread_text(now.thread) + (writes ? " writes " : " reads ") +
       (is_shared ? "shared" : "global") + " memory that " + thread_text(earlier.thread) + did +
       ", and nothing orders the two.");
}

void note_plain(const void* address, std::size_t bytes, bool writes) {
  if (is_device_code() && !is_on_fiber_stack(address)) note_access(address, bytes, writes);
}

}  // namespace

void note_access(const void* address, std::size_t bytes, bool writes, bool is_strong) {
  const thread& own = *gpu.current;
  const bool is_shared = offset_from(arena, address) >= arena_bytes;
  if (gpu.allows_races || (is_shared && own.home == nullptr)) return;
  history* first =
      is_shared ? shared_history_of(address, *own.home) : histories + offset_from(arena, address);
  if (first == nullptr) return;
  const stamp now{own.number, gpu.time, is_strong ? 1U : 0U};
  history checked{};
  for (history* each = first; each != first + bytes; ++each) {
    if (!(each->write == checked.write)) check(each->write, " wrote", now, writes, is_shared);
    if (writes && !(each->read == checked.read)) check(each->read, " read", now, writes, is_shared);
    checked = *each;
    (writes ? each->write : each->read) = now;
  }
}

void forget_accesses(const void* address, std::size_t bytes) {
  madvise(histories + offset_from(arena, address), bytes * sizeof(history), MADV_DONTNEED);
}

clock own_past() {
  const thread& own = *gpu.current;
  clock past = own.known;
  past.join(clock({own.number, own.number + 1, gpu.time++}));
  return past;
}

void acquire() {
  thread& own = *gpu.current;
  for (const clock& each : own.seen) own.known.join(each);
  own.seen.clear();
}

void release() { gpu.current->released = own_past(); }

void fence() {
  acquire();
  release();
}

void announce(strong_access what, const void* address, std::size_t bytes) {
  if (gpu.one_in(gpu.mood.yielding_odds)) give_way();
  note_access(address, bytes, what != strong_access::load, true);
  thread& own = *gpu.current;
  const auto found = releases.find(address);
  if (found != releases.end()) {
    if (what == strong_access::store) {
      releases.erase(found);
    } else if (own.seen.empty() || !own.seen.back().is_copy_of(found->second)) {
      own.seen.push_back(found->second);
    }
  }
  if (what == strong_access::load) return;
  gpu.idle_turns = 0;
  if (!own.released.is_empty()) releases[address].join(own.released);
}

void announce_read(const char* begin, const char* end) {
  if (begin < end) note_plain(begin, end - begin, false);
}

bool reads_stale(const void* address) {
  return !is_ordered(histories[offset_from(arena, address)].write) && gpu.one_in(2);
}

}  // namespace sim

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
#define SIM_ACCESSES(bytes)                                                          \
  void __tsan_read##bytes(void* at) { sim::note_plain(at, bytes, false); }           \
  void __tsan_write##bytes(void* at) { sim::note_plain(at, bytes, true); }           \
  void __tsan_unaligned_read##bytes(void* at) { sim::note_plain(at, bytes, false); } \
  void __tsan_unaligned_write##bytes(void* at) { sim::note_plain(at, bytes, true); }

// The host's own atomics come here too.
#define SIM_UPDATE(bits, name, builtin)                                                        \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* at,                    \
                                                   std::uint##bits##_t value, int /*order*/) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
  }
#define SIM_ATOMICS(bits)                                                                        \
  std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* at, int /*order*/) { \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                                \
  }                                                                                              \
  void __tsan_atomic##bits##_store(std::uint##bits##_t* at, std::uint##bits##_t value,           \
                                   int /*order*/) {                                              \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                               \
  }                                                                                              \
  SIM_UPDATE(bits, exchange, __atomic_exchange_n)                                                \
  SIM_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                \
  SIM_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                \
  SIM_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                \
  SIM_UPDATE(bits, fetch_or, __atomic_fetch_or)

#if !defined( \
    __SANITIZE_ADDRESS__)  // With it, the compiler declares these in its own way, and calls none.
extern "C" {
SIM_ACCESSES(1)
SIM_ACCESSES(2)
SIM_ACCESSES(4)
SIM_ACCESSES(8)
SIM_ACCESSES(16)
SIM_ATOMICS(8)
SIM_ATOMICS(32)
SIM_ATOMICS(64)
void __tsan_read_range(void* at, std::size_t bytes) { sim::note_plain(at, bytes, false); }
void __tsan_write_range(void* at, std::size_t bytes) { sim::note_plain(at, bytes, true); }
void __tsan_vptr_update(void** /*at*/, void* /*value*/) {}
void __tsan_init() {}
}
#endif
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
