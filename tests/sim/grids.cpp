// Between blocks: streams, children and tails, the launch pool, and what starts or runs next.
#include <mutex>
#include <sim/controls.hpp>
#include <unordered_map>

#include "machine.hpp"

namespace sim {
namespace {

/// Turns of lanes in which nothing ended, and no strong write was made.
constexpr u64 most_idle_turns = 5'000'000;

std::mutex kernels_mutex;  // Host threads register kernels while the machine runs.
std::unordered_map<const void*, kernel_facts> kernels;

template <class T>
T any_of(std::initializer_list<T> choices) {
  return choices.begin()[gpu.below(choices.size())];
}

void change_temper() {
  gpu.mood = {any_of<std::size_t>({1, 1, 2, 3, 6}), gpu.one_in(2), any_of({0U, 0U, 3U, 30U}),
              any_of({1U, 4U, 32U}), any_of({1U, 8U, 200U})};
  if (gpu.starts_children) gpu.mood.children_wait_for_parents = !*gpu.starts_children;
  if (gpu.starts_children == true) gpu.mood.resident_blocks += 1;
  if (gpu.rationed_blocks != 0) gpu.mood.resident_blocks = gpu.rationed_blocks;
}

bool has_run(const work& asked) { return asked.blocks_ended == asked.blocks(); }

bool can_start(const work& next) {
  if (next.blocks_started == next.blocks()) return false;
  if (next.parent != nullptr && gpu.mood.children_wait_for_parents && !has_run(*next.parent)) {
    return false;
  }
  return std::all_of(next.after.begin(), next.after.end(),
                     [](const auto& is_done) { return *is_done; }) &&
         (next.action || gpu.resident.size() < gpu.mood.resident_blocks);
}

/// Once its blocks and its children have ended, its tails take its place in its stream.
void end_if_done(work* ending) {
  while (ending != nullptr && has_run(*ending) && ending->open_children == 0) {
    const std::shared_ptr<stream> in = ending->in;
    const std::shared_ptr<work> ended = in->queue.front();
    in->queue.pop_front();
    in->known = ended->known;
    in->known.join(ended->known_by_children);
    in->known.join(clock({ended->first_thread, ended->end_thread(), for_ever}));
    gpu.pending_launches -= ended->holds_slot ? 1 : 0;

    ending = ended->parent;
    for (const auto& tail : ended->tails) {
      tail->in = in;
      tail->parent = ending;
    }
    in->queue.insert(in->queue.begin(), ended->tails.begin(), ended->tails.end());
    if (in->queue.empty()) {
      gpu.busy_streams.erase(std::find(gpu.busy_streams.begin(), gpu.busy_streams.end(), in));
    }
    (ending == nullptr ? gpu.known_by_host : ending->known_by_children).join(in->known);
    if (ending != nullptr) ending->open_children += ended->tails.size() - 1;
  }
}

void begin(work& next) {
  next.known.join(next.in->known);
  if (!next.holds_slot) next.known.join(gpu.known_by_host);
  if (!next.holds_slot && !next.action) change_temper();
  next.first_thread = gpu.threads_numbered;
  gpu.threads_numbered = next.end_thread();
  if (gpu.threads_numbered >= u64{1} << 27) stop("Too many threads have run. Use a smaller test.");
  gpu.kernel_from_thread[next.first_thread] = next.kernel;
  next.block_order = gpu.below(2 * next.blocks());
}

void run_action(work& next) {
  thread copier;
  copier.number = next.first_thread;
  copier.known = next.known;
  gpu.current = &copier;
  next.action();
  gpu.current = nullptr;
  next.blocks_ended = next.blocks_started = 1;
  end_if_done(&next);
}

/// Blocks start from any one on, upwards or downwards.
void start_some(work& next) {
  gpu.idle_turns = 0;
  if (next.blocks_started == 0) begin(next);
  if (next.action) return run_action(next);
  const u64 index = (next.block_order / 2 + next.blocks_started++) % next.blocks();
  gpu.resident.push_back(
      make_block(next, next.block_order % 2 == 0 ? index : next.blocks() - 1 - index));
}

void run_block(block* running) {
  run_for_a_while(*running);
  if (running->live != 0) return;
  work* grid = running->grid;
  forget_shared_memory_of(running);
  gpu.resident.erase(std::find_if(gpu.resident.begin(), gpu.resident.end(),
                                  [=](const auto& each) { return each.get() == running; }));
  ++grid->blocks_ended;
  end_if_done(grid);
}

/// False if nothing can happen.
bool advance() {
  if (gpu.sticky_error != cudaSuccess) return false;
  if (gpu.idle_turns > most_idle_turns)
    stop_with_waiters("Livelock: threads spin, and nothing changes.");
  std::vector<work*> startable;
  for (const auto& each : gpu.busy_streams) {
    if (can_start(*each->queue.front())) startable.push_back(each->queue.front().get());
  }
  std::vector<block*> runnable;
  for (const auto& each : gpu.resident) {
    if (can_run(*each)) runnable.push_back(each.get());
  }
  if (!startable.empty() && (runnable.empty() || gpu.one_in(gpu.starting_odds))) {
    start_some(*startable[gpu.below(startable.size())]);
  } else if (!runnable.empty()) {
    run_block(runnable[gpu.below(runnable.size())]);
  }
  return !startable.empty() || !runnable.empty();
}

}  // namespace

const void* register_kernel(const void* kernel, const signature& types) {
  const std::scoped_lock lock(kernels_mutex);
  kernels[kernel].types = types;
  return kernel;
}

kernel_facts facts_of(const void* kernel) {
  const std::scoped_lock lock(kernels_mutex);
  return kernels[kernel];
}

void allow_dynamic_shared(const void* kernel, std::size_t bytes) {
  const std::scoped_lock lock(kernels_mutex);
  kernels[kernel].most_dynamic_shared = bytes;
}

cudaError_t make_grid(std::shared_ptr<work>& made, const void* kernel, dim3 grid, dim3 block,
                      std::size_t shared_bytes) {
  made = std::make_shared<work>();
  made->kernel = kernel;
  made->facts = facts_of(kernel);
  made->grid_size = grid;
  made->block_size = block;
  made->shared_bytes = shared_bytes;
  if (made->facts.types.call == nullptr)
    stop("A kernel's address did not come from kernel_address.");
  if (shared_bytes > made->facts.most_dynamic_shared) return cudaErrorInvalidValue;
  const bool fits =
      made->blocks() != 0 && made->block_threads() != 0 && made->block_threads() <= 1024;
  return fits ? cudaSuccess : cudaErrorInvalidConfiguration;
}

void enqueue(const std::shared_ptr<stream>& into, const std::shared_ptr<work>& added) {
  if (into->queue.empty()) gpu.busy_streams.push_back(into);
  into->queue.push_back(added);
  added->in = into;
}

void enqueue_child(const std::shared_ptr<stream>& into, const std::shared_ptr<work>& added) {
  if (++gpu.pending_launches > launch_pool)
    stop("The launch pool has overflowed, and a GPU would lose this child.");
  gpu.most_pending_launches = std::max(gpu.most_pending_launches, gpu.pending_launches);
  work& parent = *gpu.current->home->grid;
  added->holds_slot = true;
  added->known = own_past();
  if (into) {
    added->parent = &parent;
    ++parent.open_children;
    enqueue(into, added);
  } else {
    parent.tails.push_back(added);
  }
  give_way();
}

void run_until(const std::function<bool()>& is_done) {
  if (is_done()) return;
  gpu.nanoseconds += 1'000'000;
  on_machine_thread([&] {
    while (!is_done() && advance()) {
    }
    if (!is_done() && gpu.sticky_error == cudaSuccess)
      stop_with_waiters("Deadlock: no thread can go on.");
  });
}

void run_briefly() {
  gpu.nanoseconds += 200'000;  // So that a host that polls sees the device's deadlines pass.
  on_machine_thread([] {
    for (int steps = 0; steps < 20 && advance();) ++steps;
  });
}

void start_from_seed(u64 seed) {
  gpu.seed = seed;
  gpu.random.seed(seed);
  gpu.keeps_warps_whole = false;
  gpu.allows_races = false;
  gpu.starts_children.reset();
  ration_blocks(0, 1);
  gpu.most_pending_launches = 0;
}

void keep_warps_whole() { gpu.keeps_warps_whole = true; }
void ration_blocks(std::size_t most_resident, unsigned delay) {
  gpu.rationed_blocks = most_resident;
  gpu.starting_odds = delay + 1;
}
void start_children(bool beside_parents) { gpu.starts_children = beside_parents; }
void allow_races() { gpu.allows_races = true; }
std::size_t most_pending_launches() { return gpu.most_pending_launches; }

}  // namespace sim
