// Built with CDP_LAUNCH_EVERY_WAVE, so the crew has no function for anything that this file queues.
#include "../fixture.cuh"

namespace {

constexpr unsigned width = 2000;

/// Each step is a wave of one kind of task, and narrow enough for the crew.
struct each_kind {
  unsigned* filled;
  unsigned* copied;
  unsigned* sum;

  __device__ void operator()(cdp::context ctx) const {
    ctx.sequence(
        [*this](cdp::context in) { in.fill(filled, 7U, width); },
        [*this](cdp::context in) {
          in.with_engine(cdp::copy_engine::kernel).stage(copied, filled, width * sizeof(unsigned));
        },
        [*this](cdp::context in) { in.spawn(width, mark<>{copied}); },
        [*this](cdp::context in) {
          in.reduce(
              width, [values = copied](std::size_t i) { return values[i]; },
              [](unsigned a, unsigned b) { return a + b; }, 0U, sum);
        });
  }
};

}  // namespace

TEST_CASE_METHOD(with_gpu, "with CDP_LAUNCH_EVERY_WAVE every kind of task is launched") {
  const device_array<unsigned> filled(width);
  const device_array<unsigned> copied(width);
  const device_array<unsigned> sum(1);
  gpu.run(each_kind{filled.data(), copied.data(), sum.data()});
  gpu.wait();
  filled.require_all(7);
  copied.require_all(8);
  sum.require_all(8 * width);
  CHECK(gpu.statistics().kernel_copies == 2);
  CHECK(gpu.statistics().resident_waves == 0);
}
