// Typed fills, with each engine, against a host model.
#include <catch2/catch_template_test_macros.hpp>
#include <cstring>

#include "../fixture.cuh"

using cdp::copy_engine;

namespace {

/// Aligned to one byte, so that a fill can start anywhere.
template <std::size_t Size>
struct packed {
  byte bytes[Size];
};

/// With no rows, it is a call of `fill`.
struct area {
  std::size_t at, count, pitch, rows;
};

template <class T>
struct fill_areas {
  const area* areas;
  byte* memory;
  const T* value;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const area own = areas[i];
    T* first = reinterpret_cast<T*>(memory + own.at);
    if (own.rows == 0) {
      ctx.fill(first, *value, own.count);
    } else {
      ctx.fill_2d(first, own.pitch, *value, own.count, own.rows);
    }
  }
};

}  // namespace

TEMPLATE_TEST_CASE("a fill writes its elements and nothing else", "", byte, double, packed<4>,
                   packed<16>, packed<3>, packed<256>) {
  cdp::testing::require_gpu();
  cdp::executor_options options = GENERATE(cdp::executor_options{}, cdp::testing::strict_options());
  options.engine = GENERATE(copy_engine::automatic, copy_engine::runtime, copy_engine::kernel);
  constexpr std::size_t size = sizeof(TestType);
  const std::vector<byte> value =
      GENERATE(std::vector<byte>(size), std::vector<byte>(size, 0x5a), random_bytes(size));
  CAPTURE(options.strict, options.engine, value);
  constexpr byte guard = 0xee;

  std::vector<area> areas;
  std::size_t end = 16;
  for (const std::size_t bytes :
       {0, 1, 15, 16, 17, 144, 145, 1024, 1025, 16383, 16384, is_simulated ? 20001 : 300001}) {
    for (std::size_t offset = 0; offset <= 16; offset += alignof(TestType) * sized(1, 5, 13)) {
      const std::size_t count = (bytes + size - 1) / size;
      const std::size_t pitch = count * size + offset;
      for (const std::size_t rows : {0, 3}) {
        areas.push_back({end + offset, count, pitch, rows});
        end += cdp::detail::round_up(pitch * (rows + 1) + 1, 16);
      }
    }
  }
  std::vector<byte> expected(end, guard);
  std::size_t fills = 0;
  for (const area& each : areas) {
    fills += each.count != 0 ? 1 : 0;
    for (std::size_t row = 0; row < std::max<std::size_t>(each.rows, 1); ++row) {
      for (std::size_t i = 0; i < each.count; ++i) {
        std::memcpy(&expected[each.at + row * each.pitch + i * size], value.data(), size);
      }
    }
  }

  const device_array<area> listed(areas);
  const device_array<byte> memory(end, guard);
  const device_array<byte> pattern(value);
  cdp::executor gpu(fitted(options));
  gpu.run(areas.size(), fill_areas<TestType>{listed.data(), memory.data(),
                                             reinterpret_cast<const TestType*>(pattern.data())});
  gpu.wait();
  memory.require_equals(expected);
  const bool runtime_can = 16 % size == 0 && value[0] == 0;
  const cdp::run_statistics run = gpu.statistics();
  CHECK(run.runtime_copies + run.kernel_copies == fills);
  if (!runtime_can || options.engine == copy_engine::kernel) CHECK(run.runtime_copies == 0);
  if (runtime_can && options.engine == copy_engine::runtime) CHECK(run.kernel_copies == 0);
}

TEST_CASE_METHOD(with_gpu, "a fill's value converts to the element's type") {
  const device_array<float> values(5000);
  gpu.run([out = values.data()] __device__(cdp::context ctx) { ctx.fill(out, 2, 5000); });
  gpu.wait();
  values.require_all(2.0F);
}
