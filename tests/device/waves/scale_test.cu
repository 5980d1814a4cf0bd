// Sizes at which a 32-bit number, or a leak, would show.
#include <fstream>

#include "../fixture.cuh"

namespace {

struct one_task_each {
  unsigned* marks;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i % 2 == 0) ctx.spawn(1, queued_mark<>{marks + i});
    if (i % 2 == 1) ctx.then(1, mark<>{marks + i});
  }
};

template <class Expected>
struct count_wrong {
  const byte* actual;
  Expected expected;
  count_t* wrong;
  __device__ void operator()(std::size_t i) const {
    if (actual[i] != expected(i)) atomicAdd(wrong, 1);
  }
};

/// More than 4 GiB of zeros, or a visible skip. It is checked on the device, which is far quicker.
class huge_buffer {
 public:
  huge_buffer() {
    if (free_device_bytes() < 2 * size_) SKIP("The GPU has too little free memory.");
    cdp::check(cudaMalloc(memory_.out(), size_));
    cdp::check(cudaMemset(data(), 0, size_));
  }

  [[nodiscard]] byte* data() const { return static_cast<byte*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }

  template <class Expected>
  void require(cdp::executor& gpu, const Expected& expected) const {
    const device_array<count_t> wrong(1);
    gpu.run(size_, count_wrong<Expected>{data(), expected, wrong.data()});
    gpu.wait();
    wrong.require_all(0);
  }

 private:
  std::size_t size_ = sized((std::size_t{4} << 30) + 9000003, 1000003);
  cdp::detail::owned_device_memory memory_;
};

__device__ byte pattern(std::size_t i) { return 1 + support::random_bits(2, i) % 255; }

std::size_t resident_host_pages() {
  std::size_t size = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident;
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "ten million tasks take ten times the workspace of one million") {
  const std::size_t tasks = sized(10000000, 200000);
  std::vector<std::size_t> peaks;
  for (const std::size_t count : {tasks / 10, tasks}) {
    const device_array<unsigned> marks(count);
    gpu.run(count, one_task_each{marks.data()});
    gpu.wait();
    marks.require_all(1);
    CHECK(gpu.statistics().launches <= 2);
    peaks.push_back(gpu.statistics().peak_workspace_bytes);
  }
  CHECK(peaks[1] <= 10 * peaks[0]);
}

TEST_CASE_METHOD(with_gpu, "a copy passes 4 GiB in both engines") {
  const auto engine = GENERATE(cdp::copy_engine::kernel, cdp::copy_engine::runtime);
  const huge_buffer source;
  const huge_buffer destination;
  const std::size_t bytes = source.size() - 16;
  gpu.run(source.size(), [in = source.data()] __device__(std::size_t i) { in[i] = pattern(i); });
  gpu.run([=, in = source.data(), out = destination.data()]
          __device__(cdp::context ctx) { ctx.with_engine(engine).stage(out + 3, in + 10, bytes); });
  destination.require(
      gpu, [=] __device__(std::size_t i) -> byte { return i - 3 < bytes ? pattern(i + 7) : 0; });
}

TEST_CASE_METHOD(with_gpu, "a fill passes 4 GiB in both engines") {
  const auto engine = GENERATE(cdp::copy_engine::kernel, cdp::copy_engine::runtime);
  const huge_buffer destination;
  const std::size_t bytes = destination.size() - 16;
  gpu.run([=, out = destination.data()] __device__(cdp::context ctx) {
    ctx.fill(out, 9, bytes + 16);
    ctx.then([=](cdp::context next) { next.with_engine(engine).fill(out + 5, 0, bytes); });
  });
  destination.require(gpu, [=] __device__(std::size_t i) -> byte { return i - 5 < bytes ? 0 : 9; });
}

TEST_CASE_METHOD(with_gpu, "rows pass 4 GiB and a pitch passes 2 GiB") {
  const auto engine = GENERATE(cdp::copy_engine::kernel, cdp::copy_engine::runtime);
  const std::size_t rows = GENERATE(3, 5000);
  const huge_buffer destination;
  const std::size_t pitch = (destination.size() - 100) / (rows - 1);
  const device_array<byte> source(rows * 100, 4);
  gpu.run([=, in = source.data(), out = destination.data()] __device__(cdp::context ctx) {
    ctx.with_engine(engine).stage_2d(out, pitch, in, 100, 50, rows);
    ctx.with_engine(engine).fill_2d(out + 50, pitch, 6, 25, rows);
  });
  destination.require(gpu, [=] __device__(std::size_t i) -> byte {
    if (i / pitch >= rows || i % pitch >= 75) return 0;
    return i % pitch < 50 ? 4 : 6;
  });
}

// Hidden from a run of the whole program: free memory is the GPU's, so nothing may run beside it.
TEST_CASE_METHOD(with_gpu, "ten thousand runs leave memory as it was", "[.alone]") {
  const device_array<unsigned> marks(5000);
  const auto run = [&](int runs) {
    for (int i = 0; i < runs; ++i) {
      gpu.run(fork_and_join{marks.data()});
      if (i % 10 == 9) gpu.wait();
    }
  };
  run(1000);
  const std::size_t device_before = free_device_bytes();
  const std::size_t host_before = resident_host_pages();
  run(10000);
  CHECK(free_device_bytes() >= device_before);
  CHECK(resident_host_pages() <= host_before + 16);
  marks.require_all(22000);
}
