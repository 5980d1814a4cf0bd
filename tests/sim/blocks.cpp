// Inside a block: which lane runs next, collectives, and barriers.
#include "machine.hpp"

namespace sim {
namespace {

unsigned bit_of(const thread& lane) { return 1U << lane.place.lane; }

template <class Visit>
void for_lanes(const warp& of, unsigned mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(of.first[__builtin_ctz(mask)]);
}

thread& any_lane(const warp& of, unsigned mask) {
  for (u64 skipped = gpu.below(__builtin_popcount(mask)); skipped != 0; --skipped) mask &= mask - 1;
  return of.first[__builtin_ctz(mask)];
}

void wake(thread& woken) {
  woken.state = waiting::no;
  woken.lanes->ready |= bit_of(woken);
}

void wait_as(waiting state) {
  gpu.current->state = state;
  suspend();
}

/// Gathers what several threads know. Neighbours mostly know the same.
struct common_clock {
  clock all;
  const clock* last = nullptr;

  void add(const thread& member) {
    if (last == nullptr || !last->is_copy_of(member.known)) all.join(member.known);
    last = &member.known;
  }
};

void put_in_order(const warp& of, unsigned members) {
  common_clock common;
  for_lanes(of, members, [&](const thread& member) { common.add(member); });
  for (u64 rest = members; rest != 0;) {
    const unsigned begin = __builtin_ctzll(rest);
    const unsigned end = __builtin_ctzll(rest + (u64{1} << begin));
    common.all.join(clock({of.first->number + begin, of.first->number + end, gpu.time}));
    rest &= ~u64{0} << end;
  }
  ++gpu.time;
  for_lanes(of, members, [&](thread& member) { member.known = common.all; });
}

/// Ends the collective that `member` is in, if all its live lanes have arrived.
void try_collective(warp& of, const thread& member) {
  const unsigned members = member.mask & of.live;
  if ((members & ~of.in_collective) != 0) return;
  std::array<u64, warp_lanes> values{};
  u64 combined = 0;
  bool are_alike = true;
  for_lanes(of, members, [&](const thread& each) {
    are_alike = are_alike && each.mask == member.mask && each.what == member.what;
    values[each.place.lane] = each.value;
    if (member.what == collective::sum) {
      combined += each.value;
    } else if (member.what == collective::bitwise_or) {
      combined |= each.value;
    } else if (each.value != 0) {
      combined |= bit_of(each);
    }
  });
  if (!are_alike) return;
  if (member.what == collective::sync) put_in_order(of, members);
  for_lanes(of, members, [&](thread& each) {
    if (each.what == collective::shuffle) {
      // From a lane that takes no part, the value is undefined.
      each.value = (members >> each.source & 1U) != 0 ? values[each.source] : gpu.random();
    } else if (each.what == collective::match) {
      const u64 key = std::exchange(each.value, 0);
      for_lanes(of, members, [&](const thread& other) {
        each.value |= values[other.place.lane] == key ? bit_of(other) : 0;
      });
    } else {
      each.value = combined;
    }
    wake(each);
  });
  of.in_collective &= ~members;
}

/// Lets some of the lanes go on that wait in one `__activemask()`.
void release_company(warp& of, bool may_part) {
  const thread& chosen = any_lane(of, of.wanting_company);
  unsigned company = 0;
  for_lanes(of, of.wanting_company,
            [&](const thread& each) { company |= each.value == chosen.value ? bit_of(each) : 0; });
  if (may_part && gpu.one_in(gpu.mood.parting_odds)) company &= gpu.random() | bit_of(chosen);
  of.wanting_company &= ~company;
  for_lanes(of, company, [&](thread& each) {
    each.value = company;
    wake(each);
  });
}

/// A thread that has ended counts as arrived.
void try_barrier(block& home) {
  if (home.at_barrier == 0 || home.at_barrier != home.live) return;
  home.at_barrier = 0;
  const int votes = std::exchange(home.votes, 0);
  common_clock common;
  for (const thread& member : home.threads) {
    if (member.state != waiting::ended) common.add(member);
  }
  common.all.join(clock({home.threads.front().number, home.threads.back().number + 1, gpu.time++}));
  for (thread& member : home.threads) {
    if (member.state == waiting::ended) continue;
    member.known = common.all;
    member.value = votes;
    wake(member);
  }
}

void run_lane(thread& lane) {
  warp& of = *lane.lanes;
  of.ready &= ~bit_of(lane);
  ++gpu.idle_turns;
  resume(lane);
  switch (lane.state) {
    case waiting::no: of.ready |= bit_of(lane); return;
    case waiting::asleep: of.asleep |= bit_of(lane); return;
    case waiting::for_company: of.wanting_company |= bit_of(lane); return;
    case waiting::in_collective: of.in_collective |= bit_of(lane); return try_collective(of, lane);
    case waiting::at_block_barrier: return try_barrier(*lane.home);
    case waiting::ended: break;
  }
  gpu.idle_turns = 0;
  of.live &= ~bit_of(lane);
  --lane.home->live;
  for_lanes(of, of.in_collective, [&](const thread& other) {
    if (other.state == waiting::in_collective) try_collective(of, other);
  });
  try_barrier(*lane.home);
}

/// Each lane that can run does so until it waits, from any lane on and in either direction.
void run_round(warp& of) {
  const bool may_part = !gpu.keeps_warps_whole;
  if (of.wanting_company != 0 &&
      (of.ready == 0 || (may_part && gpu.one_in(gpu.mood.parting_odds)))) {
    release_company(of, may_part);
  }
  if (of.ready == 0) for_lanes(of, std::exchange(of.asleep, 0), wake);
  const unsigned due = of.ready;
  const unsigned flipped = gpu.below(warp_lanes);
  for (unsigned i = 0; i < warp_lanes && gpu.sticky_error == cudaSuccess; ++i) {
    if ((due >> (i ^ flipped) & 1U) != 0) run_lane(of.first[i ^ flipped]);
  }
}

uint3 index_in(dim3 size, u64 index) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

}  // namespace

std::unique_ptr<block> make_block(work& grid, u64 index) {
  auto made = std::make_unique<block>();
  made->grid = &grid;
  made->live = grid.block_threads();
  made->threads.resize(made->live);
  made->warps.resize((made->live + warp_lanes - 1) / warp_lanes);
  made->dynamic_shared.resize((grid.shared_bytes + sizeof(uint4) - 1) / sizeof(uint4),
                              {~0U, ~0U, ~0U, ~0U});
  const uint3 block_index = index_in(grid.grid_size, index);
  for (unsigned i = 0; i < made->live; ++i) {
    thread& each = made->threads[i];
    each.place = {index_in(grid.block_size, i), block_index, grid.block_size, grid.grid_size,
                  i % warp_lanes};
    each.number = grid.first_thread + index * made->live + i;
    each.home = made.get();
    each.lanes = &made->warps[i / warp_lanes];
    each.known = grid.known;
    if (each.place.lane == 0) each.lanes->first = &each;
    each.lanes->live |= bit_of(each);
    wake(each);
  }
  return made;
}

bool can_run(const block& asked) {
  return std::any_of(asked.warps.begin(), asked.warps.end(),
                     [](const warp& each) { return each.can_run(); });
}

void run_for_a_while(block& running) {
  give_shared_memory_to(&running);
  for (u64 turns = 1 + gpu.below(8 * running.warps.size()); turns != 0 && can_run(running);
       --turns) {
    u64 chosen = gpu.below(running.warps.size());
    while (!running.warps[chosen].can_run()) chosen = (chosen + 1) % running.warps.size();
    warp& of = running.warps[chosen];
    for (u64 rounds = 1 + gpu.below(gpu.mood.longest_turn); rounds != 0 && of.can_run(); --rounds) {
      run_round(of);
      if (std::exchange(gpu.ends_turn, false)) return;
    }
  }
}

void give_way() { wait_as(waiting::no); }

const position& here() { return gpu.current->place; }

u64 exchange(collective what, unsigned mask, u64 value, unsigned source) {
  thread& own = *gpu.current;
  if ((mask & bit_of(own)) == 0) stop("A lane is not in the mask of its own collective.");
  own.what = what;
  own.mask = mask;
  own.value = value;
  own.source = source;
  wait_as(waiting::in_collective);
  return own.value;
}

unsigned active_mask() {
  gpu.current->value = hash_of_calls();
  wait_as(waiting::for_company);
  return gpu.current->value;
}

int block_barrier(bool vote) {
  block& home = *gpu.current->home;
  ++home.at_barrier;
  home.votes += vote ? 1 : 0;
  wait_as(waiting::at_block_barrier);
  return static_cast<int>(gpu.current->value);
}

void sleep_for(unsigned nanoseconds) {
  gpu.nanoseconds += nanoseconds;
  // So short a nap is that of a thread that polls for another block, which should get to run.
  if (nanoseconds <= 100) gpu.ends_turn = true;
  wait_as(waiting::asleep);
}

u64 clock_ns() { return gpu.nanoseconds += 32; }

void trap() {
  gpu.sticky_error = cudaErrorLaunchFailure;
  end_thread();
}

}  // namespace sim
