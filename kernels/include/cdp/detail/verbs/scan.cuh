// The path of `scan` and `select`. A whole warp runs its short calls together, and a thread that is
// apart runs a very short one. Any other is queued in tiles.
#pragma once

#include <cdp/detail/verbs/maps.cuh>
#include <cdp/detail/workers/prefix_pass.cuh>
#include <cdp/detail/workers/root_pass.cuh>
#include <cdp/detail/workers/select_pass.cuh>

namespace cdp::detail {

// How a call is made.
struct as_fork {};
struct as_root {
  pass_exchange* shared;
};

constexpr unsigned most_lone_items = 32;

/// One warp runs up to so many tiles in a row. That needs no board, and moves more bytes a second.
constexpr unsigned most_chained_tiles = 16;

/// The same for a direct call, which has few others beside it to fill the time.
constexpr unsigned most_chained_direct_tiles = 4;

/// `found` is what is wrong with its outputs, and `parts` are its functions.
template <class Pass, class... Parts>
__device__ __forceinline__ void start_pass(as_fork /*role*/, const task_site& site, u64 count,
                                           const Pass& pass, const origin& from,
                                           const problem& found, const Parts&... parts) {
  const bool runs = !raise_any(site, from, found);
  const bool is_whole = lane_group::arrived().mask == whole_warp;
  const bool is_short =
      runs && may_run_at_once(site) && count <= (is_whole ? most_laid_items : most_lone_items);
  const unsigned own = is_short ? static_cast<unsigned>(count) : 0;
  if (!is_whole) {
    if (is_short) pass.run_alone(own);
  } else if (full_warp().ballot(is_short) != 0) {
    // Any lane may run an item, and must see what the calling lane wrote before.
    full_warp().sync();
    pass.run_laid(is_short, own);
    full_warp().sync();
  }
  if (!runs || is_short || !may_start(site, from, count, parts...)) return;

  tiled_pass<Pass> body{pass, count, nullptr};
  const bool is_chained =
      body.tiles() <= (takes_direct_calls(site) ? most_chained_direct_tiles : most_chained_tiles);
  if (!is_chained) {
    body.board = take_memory<u64, true>(
        site, look_back<typename Pass::total>::words_for(body.tiles()), from);
    if (body.board == nullptr) return;
    *body.board = 0;
  }
  enqueue_tiles(site, task_kind::scan, (is_chained ? 1 : body.tiles()) * warp_lanes, body, from);
}

/// The same for every thread of a root.
template <class Pass, class... Parts>
__device__ __forceinline__ void start_pass(as_root role, const task_site& site, u64 count,
                                           const Pass& pass, const origin& from,
                                           const problem& found, const Parts&... parts) {
  run_state* run = site.run;
  // After a fault, the tickets of an earlier root may be left.
  if (load_fresh(&run->faulted) != 0 || raise_any(site, from, found) ||
      !may_start(site, from, count, parts...)) {
    return;
  }
  const root_pass<Pass> body(pass, count);
  const bool leads = blockIdx.x == 0 && threadIdx.x == 0;
  if (count == 0 && leads) pass.finish(pass.start());
  if (blockIdx.x >= body.tiles()) return;
  u64* board = nullptr;
  if (body.tiles() > 1) {
    const u64 bytes = look_back<typename Pass::total>::words_for(body.tiles()) * sizeof(u64);
    if (leads) note_borrowed(run, bytes);
    board = static_cast<u64*>(free_middle(run, bytes));
    if (board == nullptr) return raise(site, from, lack_of<char>(run, bytes));
  }
  body.run(&run->root_tickets, board, *role.shared);
}

/// The type of the output's elements, or else of `Init`. Numbers take the widest of all that are
/// named.
template <class Items, class Map, class Init, class Out, class Total = std::nullptr_t>
struct scanned_as {
  using mapped = typename mapped_by<typename map_type<Items, Map>::type>::type;
  using element = element_or<plain_output_t<Out>, Init>;
  using with_map = typename folded_as<mapped, element>::type;
  using with_init = typename folded_as<Init, with_map>::type;
  using type = typename folded_as<element_or<plain_output_t<Total>, with_init>, with_init>::type;
};

template <class Role, class Items, class Map, class Op, class Init, class Out, class Total>
__device__ __forceinline__ void start_scan(
    [[maybe_unused]] Role role, [[maybe_unused]] const task_site& site,
    [[maybe_unused]] const Items& items, [[maybe_unused]] const Map& map,
    [[maybe_unused]] const Op& op, [[maybe_unused]] const Init& init,
    [[maybe_unused]] const Out& out, [[maybe_unused]] const Total& total,
    [[maybe_unused]] const origin& from) {
#if defined(__CUDA_ARCH__)
  using value = typename scanned_as<Items, Map, Init, Out, Total>::type;
  using own_map = typename map_type<Items, Map>::type;
  using own_out = decltype(output_over<value>(items, out));
  using own_total = plain_output_t<Total>;
  constexpr bool combines =
      std::is_convertible_v<typename callable<void, Op, const value&, const value&>::result,
                            value> &&
      std::is_convertible_v<Init, value>;
  static_assert(combines,
                "cdpkit: scan's op must be callable on a const object as op(a, b), and its result "
                "and init must convert to the output's type; give it two of the map's values.");
  constexpr bool has_total = std::is_null_pointer_v<own_total> ||
                             (std::is_pointer_v<own_total> && takes_values<own_total, value>);
  static_assert(has_total,
                "cdpkit: scan writes its total through a pointer that is not const; pass an "
                "address in global memory, or leave it out.");
  if constexpr (is_valid_map<value, own_map, own_out, Op>() && combines && has_total) {
    const prefix_pass<value, own_map, Op, own_out, own_total> pass{
        map_over(items, map), op, output_over<value>(items, out), unwrapped(total),
        static_cast<value>(init)};
    const u64 count = count_of(items);
    problem found = check_output(pass.out, count);
    if constexpr (std::is_pointer_v<own_total>) {
      if (found.what == cause::none) {
        found = check_pointer(pass.total_out, total_operand, pointer_use::written);
      }
    }
    start_pass(role, site, count, pass, from, found, pass.map, op, pass.out);
  }
#endif
}

template <class Role, class Items, class Keep, class Map, class Out, class Count>
__device__ __forceinline__ void start_select(
    [[maybe_unused]] Role role, [[maybe_unused]] const task_site& site,
    [[maybe_unused]] const Items& items, [[maybe_unused]] const Keep& keep,
    [[maybe_unused]] const Map& map, [[maybe_unused]] const Out& out,
    [[maybe_unused]] const Count& kept, [[maybe_unused]] const origin& from) {
#if defined(__CUDA_ARCH__)
  using own_keep = typename map_type<Items, Keep>::type;
  using own_map = typename map_type<Items, Map>::type;
  using own_out = plain_output_t<Out>;
  using own_count = element_or<plain_output_t<Count>, void>;
  constexpr bool tests =
      std::is_constructible_v<bool, typename callable<void, own_keep, std::size_t>::result>;
  static_assert(tests,
                "cdpkit: select's keep must be callable on a const object as keep(i), and say "
                "whether the item is kept; return a bool.");
  constexpr bool counts = std::is_integral_v<own_count> && converts_to<const Count, void*>;
  static_assert(counts,
                "cdpkit: select writes its count through a pointer to an integer that is not "
                "const; pass an address in global memory, for example from ctx.scratch<T>(1).");
  using own_pass = select_pass<own_keep, own_map, own_out, own_count>;
  using value = element_or<own_out, typename mapped_by<own_map>::type>;
  if constexpr (is_valid_map<value, own_map, own_out, own_keep>() && tests && counts) {
    const own_pass pass{map_over(items, keep), map_over(items, map), unwrapped(out),
                        unwrapped(kept), add_counts()};
    const u64 count = count_of(items);
    constexpr u64 most_counted =
        ~u64{0} >> (64 - 8 * sizeof(own_count) + (std::is_signed_v<own_count> ? 1 : 0));
    problem found = check_output(pass.out, count);
    if (found.what == cause::none) {
      found = check_pointer(pass.count_out, total_operand, pointer_use::written);
    }
    if (count > most_counted) found = {cause::count_too_narrow, count, most_counted};
    start_pass(role, site, count, pass, from, found, pass.keep, pass.map, pass.out);
  }
#endif
}

// The roots of runs that are one call.

template <class Items, class Map, class Op, class Init, class Out, class Total>
__global__ void scan_root(run_state* run, run_mode mode, origin from, const Items items,
                          const Map map, const Op op, const Init init, const Out out,
                          const Total total) {
  __shared__ pass_exchange shared;
  start_scan(as_root{&shared}, {run, mode}, items, map, op, init, out, total, from);
}

template <class Items, class Keep, class Map, class Out, class Count>
__global__ void select_root(run_state* run, run_mode mode, origin from, const Items items,
                            const Keep keep, const Map map, const Out out, const Count kept) {
  __shared__ pass_exchange shared;
  start_select(as_root{&shared}, {run, mode}, items, keep, map, out, kept, from);
}

}  // namespace cdp::detail
