// A fiber for each device thread that has started, and the host thread that they all run on.
#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "machine.hpp"

namespace sim {

struct fiber {
  boost::context::fiber self;
  boost::context::fiber scheduler;
  char* stack = nullptr;
  const void* first_frame = nullptr;
  const void* last_frame = nullptr;  // While it is suspended.
};

namespace {

constexpr std::size_t stack_bytes = std::size_t{256} << 10;
constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t most_fibers = 20000;

char* const stacks = static_cast<char*>(mmap(nullptr, most_fibers* stack_bytes, PROT_NONE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
std::deque<fiber>& fibers = *new std::deque<fiber>;
std::vector<fiber*> idle;

struct thread_ended {};

struct stack_range {
  const void* bottom = nullptr;
  std::size_t bytes = 0;
} scheduler_stack;

// AddressSanitizer must be told of each change of stack.
void leave_for([[maybe_unused]] stack_range next) {
#if defined(__SANITIZE_ADDRESS__)
  void* unused = nullptr;
  __sanitizer_start_switch_fiber(&unused, next.bottom, next.bytes);
#endif
}

void arrive_from([[maybe_unused]] stack_range& last) {
#if defined(__SANITIZE_ADDRESS__)
  __sanitizer_finish_switch_fiber(nullptr, &last.bottom, &last.bytes);
#endif
}

struct own_stack {
  char* bottom;

  [[nodiscard]] boost::context::stack_context allocate() const {
    boost::context::stack_context made;
    // Staggered, or the tops of all stacks would fight for the same few lines of the cache.
    made.size = stack_bytes - fibers.size() % 128 * 256;
    made.sp = bottom + made.size;
    return made;
  }
  static void deallocate(boost::context::stack_context& /*unused*/) {}
};

[[noreturn]] __attribute__((noinline)) void serve_threads(fiber& own) {
  own.first_frame = __builtin_frame_address(0);
  for (;;) {
    thread& running = *gpu.current;
    work& grid = *running.home->grid;
    try {
      grid.facts.types.call(grid.kernel, grid.parameters());
    } catch (const thread_ended&) {  // NOLINT(bugprone-empty-catch)
    }
    running.state = waiting::ended;
    suspend();
  }
}

fiber* take_fiber() {
  if (!idle.empty()) {
    fiber* taken = idle.back();
    idle.pop_back();
    return taken;
  }
  if (fibers.size() == most_fibers) stop("Too many threads wait at once. Use a smaller test.");
  char* stack = stacks + fibers.size() * stack_bytes;
  mprotect(stack + guard_bytes, stack_bytes - guard_bytes, PROT_READ | PROT_WRITE);
  fiber& made = fibers.emplace_back();
  made.stack = stack;
  made.self = {std::allocator_arg, own_stack{stack},
               [&made](boost::context::fiber&& from) -> boost::context::fiber {
                 arrive_from(scheduler_stack);
                 made.scheduler = std::move(from);
                 serve_threads(made);
               }};
  return &made;
}

/// Calls `visit(address)` for each call from `frame` outwards. All code keeps its frame pointers.
template <class Visit>
__attribute__((no_sanitize("address"))) void walk(const void* frame, const fiber& own,
                                                  const Visit& visit) {
  while (frame >= own.stack && frame < own.first_frame) {
    const auto* words = static_cast<const void* const*>(frame);
    visit(words[1]);
    frame = words[0];
  }
}

}  // namespace

bool is_on_fiber_stack(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stacks) <
         most_fibers * stack_bytes;
}

bool is_on_own_stack(const void* address) {
  const char* stack = gpu.current->runner->stack;
  return address >= stack && address < stack + stack_bytes;
}

void resume(thread& next) {
  if (next.runner == nullptr) next.runner = take_fiber();
  fiber& runner = *next.runner;
  gpu.current = &next;
  leave_for({runner.stack, stack_bytes});
  runner.self = std::move(runner.self).resume();
  stack_range left;
  arrive_from(left);
  gpu.current = nullptr;
  if (next.state == waiting::ended) idle.push_back(std::exchange(next.runner, nullptr));
}

void suspend() {
  fiber& own = *gpu.current->runner;
  own.last_frame = __builtin_frame_address(0);
  leave_for(scheduler_stack);
  own.scheduler = std::move(own.scheduler).resume();
  arrive_from(scheduler_stack);
}

void end_thread() { throw thread_ended{}; }

std::vector<const void*> calls_of(const thread& asked) {
  std::vector<const void*> calls;
  if (asked.runner == nullptr) return calls;
  walk(&asked == gpu.current ? __builtin_frame_address(0) : asked.runner->last_frame, *asked.runner,
       [&](const void* call) { calls.push_back(call); });
  return calls;
}

u64 hash_of_calls() {
  u64 hash = 0;
  walk(__builtin_frame_address(0), *gpu.current->runner,
       [&](const void* call) { hash = (hash + reinterpret_cast<u64>(call)) * 0x9e3779b97f4a7c15; });
  return hash;
}

void on_machine_thread(const std::function<void()>& job) {
  struct server {
    std::mutex mutex;
    std::condition_variable changed;
    const std::function<void()>* job = nullptr;

    server() {
      std::thread([this] { serve(); }).detach();
    }

    void serve() {
      find_static_shared();
      std::unique_lock lock(mutex);
      for (;;) {
        changed.wait(lock, [&] { return job != nullptr; });
        (*job)();
        job = nullptr;
        changed.notify_all();
      }
    }
  };
  static server& only = *new server;
  std::unique_lock lock(only.mutex);
  only.job = &job;
  only.changed.notify_all();
  only.changed.wait(lock, [] { return only.job == nullptr; });
}

}  // namespace sim
