// Pitched copies, with each engine, against a host model. The bytes between rows must stay.
#include "../fixture.cuh"

using cdp::copy_engine;

namespace {

struct rectangle {
  std::size_t to, to_pitch, from, from_pitch, width, rows;

  void copy(std::vector<byte>& destination, const std::vector<byte>& source) const {
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(&source[from + row * from_pitch], width, &destination[to + row * to_pitch]);
    }
  }
};

struct stage_rectangles {
  const rectangle* rectangles;
  byte* to;
  const byte* from;
  copy_engine engine;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const rectangle own = rectangles[i];
    ctx.with_engine(engine).stage_2d(to + own.to, own.to_pitch, from + own.from, own.from_pitch,
                                     own.width, own.rows);
  }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "pitched copies land at any alignment and pitch") {
  const copy_engine engine =
      GENERATE(copy_engine::automatic, copy_engine::runtime, copy_engine::kernel);
  CAPTURE(strict, engine);
  std::vector<rectangle> rectangles;
  std::size_t end = 16;
  for (const std::size_t width : {0, 1, 15, 16, 17, 48, 1001}) {
    for (const std::size_t rows : {0, 1, 2, 37}) {
      for (std::size_t offsets = 0; offsets < std::size_t{17} * 17; offsets += sized(1, 40)) {
        const auto pitch = [&](std::uint64_t side) {
          const std::size_t gap = support::random_bits(side, rectangles.size()) % 24;
          return gap < 16 ? width + gap : cdp::detail::round_up(width, 16);
        };
        rectangles.push_back(
            {end + offsets % 17, pitch(1), end + offsets / 17, pitch(2), width, rows});
        end += cdp::detail::round_up((width + 16) * rows + 32, 16);
      }
    }
  }
  const std::vector<byte> bytes = random_bytes(end);
  const device_array<rectangle> listed(rectangles);
  const device_array<byte> source(bytes);
  const device_array<byte> staged(end);
  gpu.run(rectangles.size(), stage_rectangles{listed.data(), staged.data(), source.data(), engine});
  gpu.wait();
  std::vector<byte> expected(end);
  for (const rectangle& each : rectangles) each.copy(expected, bytes);
  staged.require_equals(expected);
  CHECK((gpu.statistics().runtime_copies != 0) == (engine == copy_engine::runtime));
}

TEST_CASE_METHOD(in_both_modes, "a tile is copied beside itself in one image") {
  const std::size_t rows = sized(GENERATE(65535, 65536, 70000), 100);
  const std::vector<byte> before = random_bytes(rows * 209);
  const rectangle tile{104, 209, 0, 209, 104 - (rows - 1) % 8, rows};
  const device_array<rectangle> listed(1, tile);
  const device_array<byte> image(before);
  gpu.run(1, stage_rectangles{listed.data(), image.data(), image.data(), copy_engine::automatic});
  gpu.wait();
  std::vector<byte> expected = before;
  tile.copy(expected, before);
  image.require_equals(expected);
  CHECK(gpu.statistics().runtime_copies == (rows <= 65535 ? 1 : 0));
}

TEST_CASE_METHOD(in_both_modes, "very many rows are copied between each other") {
  const std::size_t rows = sized(3000000, 1000);
  const std::vector<byte> before = random_bytes(rows * 32);
  const device_array<byte> image(before);
  const rectangle apart{8, 32, 0, 16, 8, rows};
  const device_array<rectangle> listed({apart, {8, 32, 0, 16, 9, rows}});
  gpu.run(1, stage_rectangles{listed.data(), image.data(), image.data(), copy_engine::automatic});
  gpu.wait();
  std::vector<byte> expected = before;
  apart.copy(expected, before);
  image.require_equals(expected);
  gpu.run(1,
          stage_rectangles{listed.data() + 1, image.data(), image.data(), copy_engine::automatic});
  require_fault(gpu, cdp::error_kind::bad_pointer,
                "rows of the source and of the destination overlap");
}
