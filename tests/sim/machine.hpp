// What the simulator's files share. Only one of its threads runs at a time.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <sim/device.hpp>
#include <string>
#include <utility>

#include "clock.hpp"

namespace sim {

constexpr unsigned warp_lanes = 32;
constexpr std::size_t launch_pool = 2048;
constexpr int multiprocessors = 3;

struct fiber;
struct block;
struct work;
struct warp;

enum class waiting : std::uint8_t {
  no,
  asleep,
  for_company,
  in_collective,
  at_block_barrier,
  ended,
};

struct thread {
  position place{};
  u64 number = 0;
  block* home = nullptr;
  warp* lanes = nullptr;
  fiber* runner = nullptr;  // Null until it starts.
  waiting state = waiting::no;
  cudaError_t last_error = cudaSuccess;

  // The collective that it is in. `value` is then replaced by the result.
  collective what = collective::sync;
  unsigned mask = 0;
  unsigned source = 0;
  u64 value = 0;

  clock known;
  clock released;           // At its last fence, for whoever reads its next strong writes.
  std::vector<clock> seen;  // In strong reads, and known from its next fence on.
};

/// Each mask has a bit for each lane.
struct warp {
  thread* first = nullptr;
  unsigned live = 0;
  unsigned ready = 0;
  unsigned asleep = 0;
  unsigned wanting_company = 0;
  unsigned in_collective = 0;

  [[nodiscard]] bool can_run() const { return (ready | asleep | wanting_company) != 0; }
};

struct stream {
  std::deque<std::shared_ptr<work>> queue;
  clock known;  // Once its last work ended.
  bool is_blocking = false;
};

struct block {
  work* grid = nullptr;
  std::vector<thread> threads;
  std::vector<warp> warps;
  unsigned live = 0;
  unsigned at_barrier = 0;
  int votes = 0;
  std::vector<uint4> dynamic_shared;
  std::vector<char> static_shared;  // While another block has the real variables.
  std::shared_ptr<stream> null_stream;
};

struct kernel_facts {
  signature types{};
  std::size_t most_dynamic_shared = std::size_t{48} << 10;
};

/// A grid, or with `action` a copy or a mark.
struct work {
  static constexpr std::size_t most_parameter_bytes = 4096;

  const void* kernel = nullptr;
  kernel_facts facts;
  dim3 grid_size;
  dim3 block_size;
  std::size_t shared_bytes = 0;
  alignas(128) std::array<char, parameter_skew + most_parameter_bytes> constant_bank;
  std::function<void()> action;
  std::vector<std::shared_ptr<bool>> after;

  std::shared_ptr<stream> in;
  work* parent = nullptr;  // What cannot end before this has.
  bool holds_slot = false;
  clock known;  // As it starts.
  clock known_by_children;
  std::vector<std::shared_ptr<work>> tails;
  u64 first_thread = 0;
  u64 blocks_started = 0;
  u64 blocks_ended = 0;
  u64 block_order = 0;
  std::size_t open_children = 0;

  char* parameters() { return constant_bank.data() + parameter_skew; }
  [[nodiscard]] u64 blocks() const { return u64{grid_size.x} * grid_size.y * grid_size.z; }
  [[nodiscard]] unsigned block_threads() const {
    return block_size.x * block_size.y * block_size.z;
  }
  [[nodiscard]] u64 end_thread() const { return first_thread + blocks() * block_threads(); }
};

/// How the scheduler is hostile. It changes with each kernel that the host launches.
struct temper {
  std::size_t resident_blocks = 1;
  bool children_wait_for_parents = false;
  unsigned parting_odds = 0;   // One group of lanes in so many is parted. 0 is none.
  unsigned yielding_odds = 1;  // The same, for strong accesses that give way to other threads.
  unsigned longest_turn = 1;   // Of a warp, in rounds of its lanes.
};

struct machine {
  u64 seed = 0;
  std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed): `start_from_seed` seeds it.
  temper mood;
  bool keeps_warps_whole = false;
  bool allows_races = false;
  std::optional<bool> starts_children;  // While their parents live. Unset leaves it to the mood.
  std::size_t rationed_blocks = 0;      // 0 leaves it to the mood.
  unsigned starting_odds = 2;

  thread* current = nullptr;
  bool ends_turn = false;  // Of the running block.
  std::vector<std::unique_ptr<block>> resident;
  std::vector<std::shared_ptr<stream>> busy_streams;
  std::size_t pending_launches = 0;
  std::size_t most_pending_launches = 0;
  cudaError_t sticky_error = cudaSuccess;

  u64 time = 1;  // Moves on whenever threads are put in order.
  u64 nanoseconds = 1;
  u64 idle_turns = 0;
  u64 threads_numbered = 1;
  std::map<u64, const void*> kernel_from_thread;
  clock known_by_host;

  u64 below(u64 limit) { return random() % limit; }
  bool one_in(unsigned odds) { return odds != 0 && below(odds) == 0; }
};

/// Never destroyed: a test may end with threads that wait.
inline machine& gpu = *new machine;

// fibers.cpp
bool is_on_own_stack(const void* address);
inline bool is_device_code() { return is_on_fiber_stack(__builtin_frame_address(0)); }
void resume(thread& next);
void suspend();
std::vector<const void*> calls_of(const thread& asked);
u64 hash_of_calls();
/// On the one host thread whose own storage serves as shared memory.
void on_machine_thread(const std::function<void()>& job);

// blocks.cpp
std::unique_ptr<block> make_block(work& grid, u64 index);
bool can_run(const block& asked);
void run_for_a_while(block& running);
void give_way();

// grids.cpp
kernel_facts facts_of(const void* kernel);
void allow_dynamic_shared(const void* kernel, std::size_t bytes);
cudaError_t make_grid(std::shared_ptr<work>& made, const void* kernel, dim3 grid, dim3 block,
                      std::size_t shared_bytes);
void enqueue(const std::shared_ptr<stream>& into, const std::shared_ptr<work>& added);
/// For device code. With no stream, it is a tail launch.
void enqueue_child(const std::shared_ptr<stream>& into, const std::shared_ptr<work>& added);
void run_until(const std::function<bool()>& is_done);
void run_briefly();

// memory.cpp
constexpr std::size_t arena_bytes = std::size_t{4} << 30;
extern char* const arena;
extern char* static_shared_start;
extern std::size_t static_shared_bytes;
void find_static_shared();
void give_shared_memory_to(block* next);
void forget_shared_memory_of(const block* ended);

// order.cpp
void note_access(const void* address, std::size_t bytes, bool writes, bool is_strong = false);
void forget_accesses(const void* address, std::size_t bytes);
/// All that the running thread has done, or knows of.
clock own_past();

// reports.cpp
[[noreturn]] void stop(const std::string& cause);
[[noreturn]] void stop_with_waiters(const std::string& cause);
std::string thread_text(u64 number);

}  // namespace sim
