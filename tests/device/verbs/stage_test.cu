// Copies, with each engine, against a host model. The bytes around each must stay 0.
#include <cooperative_groups.h>

#include "../fixture.cuh"

using cdp::copy_engine;

namespace {

__global__ void invert(byte* bytes, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) bytes[i] = ~bytes[i];
}

__global__ void stage_then_invert(cdp::context ctx, byte* staged, const byte* source,
                                  const std::size_t* count) {
  ctx.stage(staged, source, *count);
  ctx.then_launch(invert, cdp::cover(*count, 256), staged, *count);
}

struct piece {
  std::size_t to, from, bytes;
};

/// Of offsets from 0 to 16: all, or on the simulator some for each size.
constexpr std::size_t offset_pairs = is_simulated ? 10 : 17 * 17;

/// Pieces in one pair of buffers, each with guard bytes on both sides.
struct piece_list {
  std::vector<piece> pieces;
  std::size_t end = 16;

  void add(std::size_t to_offset, std::size_t from_offset, std::size_t bytes) {
    pieces.push_back({end + to_offset, end + from_offset, bytes});
    end += cdp::detail::round_up(bytes + 17, 16);
  }

  void add_at_every_offset(std::size_t bytes) {
    for (std::size_t pair = 0; pair < offset_pairs; ++pair) {
      const std::size_t chosen = (pair * 40 + bytes) % (std::size_t{17} * 17);
      add(chosen / 17, chosen % 17, bytes);
    }
  }

  /// `start(pieces, destination, source)` must copy them all.
  template <class Start>
  void check(const Start& start) const {
    const std::vector<byte> bytes = random_bytes(end);
    const device_array<piece> listed(pieces);
    const device_array<byte> source(bytes);
    const device_array<byte> staged(end);
    start(listed.data(), staged.data(), source.data());
    std::vector<byte> expected(end);
    for (const piece& each : pieces) std::copy_n(&bytes[each.from], each.bytes, &expected[each.to]);
    staged.require_equals(expected);
  }
};

/// Every `spacing`-th thread stages a piece.
struct stage_pieces {
  const piece* pieces;
  byte* to;
  const byte* from;
  unsigned spacing;
  copy_engine engine;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i % spacing != 0) return;
    const piece own = pieces[i / spacing];
    const cdp::context chosen = engine == copy_engine::automatic ? ctx : ctx.with_engine(engine);
    chosen.stage(to + own.to, from + own.from, own.bytes);
  }
};

cdp::run_statistics check_staging(cdp::executor& gpu, const piece_list& list, copy_engine engine,
                                  unsigned spacing = 1) {
  list.check([&](const piece* pieces, byte* to, const byte* from) {
    gpu.run(list.pieces.size() * spacing, stage_pieces{pieces, to, from, spacing, engine});
    gpu.wait();
  });
  return gpu.statistics();
}

/// Runtime copies, then kernel copies, of one wave with `count` copies of `bytes`.
std::pair<count_t, count_t> engines_used(cdp::executor& gpu, std::size_t count, std::size_t bytes,
                                         copy_engine engine = copy_engine::automatic) {
  piece_list list;
  for (std::size_t i = 0; i < count; ++i) list.add(0, 0, bytes);
  const cdp::run_statistics statistics = check_staging(gpu, list, engine);
  return {statistics.runtime_copies, statistics.kernel_copies};
}

enum class copier : std::uint8_t { thread, tile, odd_lanes, block };

/// A block for each piece, which goes by way of shared memory.
__global__ void copy_pieces_now(const piece* pieces, byte* to, const byte* from, copier who) {
  namespace cg = cooperative_groups;
  __shared__ byte between[4096];
  const piece own = pieces[blockIdx.x];
  const auto copy = [&](const auto& group) {
    cdp::copy_now(group, between + blockIdx.x % 19, from + own.from, own.bytes);
    cdp::copy_now(group, to + own.to, between + blockIdx.x % 19, own.bytes);
  };
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  if (who == copier::thread && threadIdx.x == 5) copy(cg::this_thread());
  if (who == copier::tile && tile.meta_group_rank() == 2) copy(tile);
  if (who == copier::odd_lanes && threadIdx.x < 32 && threadIdx.x % 2 == 1) {
    copy(cg::coalesced_threads());
  }
  if (who == copier::block) copy(block);
}

/// Passes a buffer down a line of buffers, one copy a turn.
struct pass_on {
  byte* from;
  std::size_t bytes;
  unsigned hops;
  __device__ void operator()(cdp::context ctx) const {
    ctx.stage(from + bytes, from, bytes);
    if (hops > 1) ctx.then(pass_on{from + bytes, bytes, hops - 1});
  }
};

}  // namespace

TEST_CASE_METHOD(with_gpu, "a continuation sees a copy whose size only the device knows") {
  const std::size_t size = sized(20000003, 100003);
  std::vector<byte> expected = random_bytes(size + 64);
  const device_array<byte> source(expected);
  const device_array<byte> staged(size + 64);
  const device_array<std::size_t> count(1, size);
  gpu.run_kernel(stage_then_invert, {1, 1}, staged.data(), source.data(), count.data());
  gpu.wait();
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i < size ? ~expected[i] : 0;
  staged.require_equals(expected);
  CHECK(gpu.statistics().runtime_copies == 1);
  CHECK(gpu.statistics().launches == 1);
  CHECK(gpu.statistics().waves == 2);
}

TEST_CASE_METHOD(in_both_modes, "copies land at every pair of offsets and around every threshold") {
  namespace detail = cdp::detail;
  const copy_engine engine =
      GENERATE(copy_engine::automatic, copy_engine::runtime, copy_engine::kernel);
  const unsigned spacing = GENERATE(1, 5, 32);
  CAPTURE(strict, engine, spacing);
  piece_list list;
  const std::size_t step = sized(1, 13);
  for (std::size_t bytes = 0; bytes < 50; bytes += step) list.add_at_every_offset(bytes);
  for (const std::size_t chunks :
       {std::size_t{detail::always_shared_chunks}, std::size_t{detail::shared_chunks_per_lane} * 7,
        std::size_t{detail::shared_chunks_per_lane} * detail::warp_lanes,
        std::size_t{detail::tiled_from}, std::size_t{detail::tiled_from + detail::wide_threads}}) {
    for (std::size_t more = 0; more < 3; more += step) {
      list.add_at_every_offset(chunks * detail::chunk_bytes - 1 + more);
      list.add_at_every_offset((chunks - 1) * detail::chunk_bytes - 1 + more);
    }
  }
  const cdp::run_statistics statistics = check_staging(gpu, list, engine, spacing);
  const std::size_t copies = list.pieces.size() - offset_pairs;
  CHECK(statistics.runtime_copies == (engine == copy_engine::runtime ? copies : 0));
  CHECK(statistics.kernel_copies == (engine == copy_engine::runtime ? 0 : copies));
}

TEST_CASE_METHOD(with_gpu, "copies that meet inside a chunk leave each other's bytes alone") {
  piece_list list;
  const std::size_t longest = GENERATE(5, 3000);
  for (std::size_t i = 0; i < sized(20000, 500); ++i) {
    const std::size_t bytes = support::random_bits(2, i) % longest;
    list.pieces.push_back({list.end, support::random_bits(3, i) % list.end, bytes});
    list.end += bytes;
  }
  check_staging(gpu, list, copy_engine::kernel);
}

// It takes compute-sanitizer to see a read that goes too far.
TEST_CASE_METHOD(in_both_modes, "a copy may end where its allocations end") {
  const copy_engine engine = GENERATE(copy_engine::automatic, copy_engine::kernel);
  const std::size_t least = GENERATE(17, 120, 250, 2160, 40000);
  for (std::size_t size = least; size < least + 33; ++size) {
    const std::vector<byte> bytes = random_bytes(size);
    const device_array<byte> source(bytes);
    const std::size_t skipped = size % 3 == 0 ? 0 : size * 7 % 17;
    const device_array<byte> staged(size - skipped);
    const device_array<piece> pieces(1, {0, skipped, size - skipped});
    gpu.run(1, stage_pieces{pieces.data(), staged.data(), source.data(), 1, engine});
    gpu.wait();
    staged.require_equals({bytes.begin() + static_cast<std::ptrdiff_t>(skipped), bytes.end()});
    if (skipped % 8 != 0) REQUIRE(gpu.statistics().runtime_copies == 0);
  }
}

TEST_CASE_METHOD(with_gpu, "the runtime takes a few moderate copies and the kernel all others",
                 "[real-gpu]") {
  using counts = std::pair<count_t, count_t>;
  CHECK(engines_used(gpu, 8, 4096) == counts{8, 0});
  CHECK(engines_used(gpu, 9, 4096) == counts{0, 9});
  CHECK(gpu.statistics().launches == 0);
  CHECK(engines_used(gpu, 1, 32 * mebibyte) == counts{1, 0});
  CHECK(engines_used(gpu, 1, 32 * mebibyte + 1) == counts{0, 1});
  CHECK(engines_used(gpu, 1, 128) == counts{0, 1});
  CHECK(gpu.statistics().waves == 0);
}

TEST_CASE_METHOD(gpu_required, "the executor sets the engine and a call can override it") {
  using counts = std::pair<count_t, count_t>;
  cdp::executor_options options;
  options.engine = copy_engine::runtime;
  cdp::executor on_runtime(options);
  CHECK(engines_used(on_runtime, 300, 1) == counts{300, 0});
  CHECK(engines_used(on_runtime, 300, 1, copy_engine::kernel) == counts{0, 300});
  options.engine = copy_engine::kernel;
  cdp::executor on_kernel(options);
  CHECK(engines_used(on_kernel, 1, 4096) == counts{0, 1});
  CHECK(engines_used(on_kernel, 1, 4096, copy_engine::runtime) == counts{1, 0});
}

TEST_CASE_METHOD(gpu_required, "copy_now copies through shared memory with any group") {
  keep_warps_whole();
  const copier who = GENERATE(copier::thread, copier::tile, copier::odd_lanes, copier::block);
  piece_list list;
  for (const std::size_t bytes : {0, 1, 15, 16, 17, 33, 129, 4000}) list.add_at_every_offset(bytes);
  list.check([&](const piece* pieces, byte* to, const byte* from) {
    RAW_LAUNCH(copy_pieces_now, list.pieces.size(), 96)(pieces, to, from, who);
  });
}

TEST_CASE_METHOD(with_gpu, "a loop of copies between adjacent buffers is ordered") {
  constexpr std::size_t size = 10001;
  constexpr unsigned hops = 20;
  const std::vector<byte> message = random_bytes(size);
  std::vector<byte> line = message;
  line.resize(size * (hops + 1));
  const device_array<byte> buffers(line);
  gpu.run(pass_on{buffers.data(), size, hops});
  gpu.wait();
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = message[i % size];
  buffers.require_equals(line);
}
