// What the device tests share. They avoid Thrust, which would double their time to compile.
#pragma once

#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cdp/testing.cuh>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/random.hpp"

using count_t = unsigned long long;
using byte = unsigned char;

constexpr std::size_t mebibyte = 1 << 20;

// Most of these tests also run on the simulator, which leaves out those tagged [real-gpu].
#if defined(CDP_SIMULATED)
constexpr bool is_simulated = true;
using sim::allow_races;
using sim::keep_warps_whole;
using sim::ration_blocks;
using sim::start_children;
#define RAW_LAUNCH(kernel, ...) sim::launcher(kernel, __VA_ARGS__)

inline unsigned* dynamic_shared() { return static_cast<unsigned*>(sim::dynamic_shared()); }
#else
constexpr bool is_simulated = false;
inline void allow_races() {}
inline void keep_warps_whole() {}
inline void ration_blocks(std::size_t /*most_resident*/, unsigned /*delay*/) {}
inline void start_children(bool /*beside_parents*/) {}
#define RAW_LAUNCH(kernel, ...) kernel<<<__VA_ARGS__>>>

__device__ inline unsigned* dynamic_shared() {
  extern __shared__ unsigned words[];
  return words;
}
#endif

/// For a test that makes its own executor.
struct gpu_required {
  gpu_required() { cdp::testing::require_gpu(); }
};

/// The simulator would take longer to clear the default workspace than to run most tests.
inline cdp::executor_options fitted(cdp::executor_options options = {}) {
  if (is_simulated) options.workspace_bytes = std::min(options.workspace_bytes, 16 * mebibyte);
  return options;
}

struct with_gpu : cdp::testing::gpu_fixture {
  explicit with_gpu(const cdp::executor_options& options = {}) : gpu_fixture(fitted(options)) {}
};

/// Runs the test twice: as users ship, and in strict mode.
struct in_both_modes : with_gpu {
  bool strict;

  explicit in_both_modes(cdp::executor_options options = {})
      : in_both_modes(options, next_mode()) {}

 private:
  static bool next_mode() { return GENERATE(false, true); }

  static cdp::executor_options in_mode(cdp::executor_options options, bool is_strict) {
    options.strict = is_strict;
    options.seed = cdp::testing::strict_options().seed;
    return options;
  }

  in_both_modes(const cdp::executor_options& options, bool is_strict)
      : with_gpu(in_mode(options, is_strict)), strict(is_strict) {}
};

inline cdp::executor executor_with(std::size_t workspace_bytes) {
  cdp::executor_options options;
  options.workspace_bytes = workspace_bytes;
  return cdp::executor(options);
}

/// `full`, or `small` when CDP_TEST_SMALL is set, as it is under compute-sanitizer.
inline std::size_t sized(std::size_t full, std::size_t small) {
  return std::getenv("CDP_TEST_SMALL") == nullptr ? full : small;
}

/// The same, with a size of its own for the simulator.
inline std::size_t sized(std::size_t full, std::size_t small, std::size_t simulated) {
  return is_simulated ? simulated : sized(full, small);
}

inline std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  cdp::check(cudaMemGetInfo(&free, &total));
  return free;
}

/// Never 0, which is what guard bytes hold.
inline std::vector<byte> random_bytes(std::size_t count) {
  std::vector<byte> bytes(count);
  for (std::size_t i = 0; i < count; ++i) bytes[i] = 1 + support::random_bits(1, i) % 255;
  return bytes;
}

class test_stream {
 public:
  test_stream() { cdp::check(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking)); }
  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  cdp::detail::owned_stream stream_;
};

struct can_capture {
  can_capture() {
    cdp::testing::require_gpu();
    int driver = 0;
    cdp::check(cudaDriverGetVersion(&driver));
    if (driver < 12080) SKIP("Capturing a run needs a driver for CUDA 12.8.");
  }
};

#if !defined(CDP_SIMULATED)
/// What `work(stream)` enqueues, as a graph.
class captured {
 public:
  template <class Work>
  explicit captured(const Work& work) {
    const test_stream stream;
    cudaGraph_t graph = nullptr;
    cdp::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    work(stream.get());
    cdp::check(cudaStreamEndCapture(stream.get(), &graph));
    cdp::check(cudaGraphInstantiate(&graph_, graph));
    cdp::check(cudaGraphDestroy(graph));
  }
  captured(const captured&) = delete;
  captured& operator=(const captured&) = delete;
  ~captured() { cudaGraphExecDestroy(graph_); }

  void replay(const test_stream& stream) const {
    cdp::check(cudaGraphLaunch(graph_, stream.get()));
  }

 private:
  cudaGraphExec_t graph_ = nullptr;
};

struct with_graphs : can_capture, with_gpu {
  test_stream stream;
};
#endif

/// A device buffer that starts with known values, and that a const test can still write.
template <class T>
class device_array {
 public:
  explicit device_array(const std::vector<T>& values) : size_(values.size()) {
    cdp::check(cudaMalloc(memory_.out(), size_ * sizeof(T)));
    cdp::check(cudaMemcpy(memory_.get(), static_cast<const void*>(values.data()), size_ * sizeof(T),
                          cudaMemcpyHostToDevice));
    cdp::check(cudaStreamSynchronize(nullptr));
  }
  explicit device_array(std::size_t size, T value = {})
      : device_array(std::vector<T>(size, value)) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }

  /// It waits only for streams that block, so it can show a missing order.
  [[nodiscard]] std::vector<T> read() const {
    std::vector<byte> bytes(size_ * sizeof(T));  // T may have no default constructor.
    cdp::check(cudaMemcpy(bytes.data(), memory_.get(), bytes.size(), cudaMemcpyDeviceToHost));
    const T* first = reinterpret_cast<const T*>(bytes.data());
    return std::vector<T>(first, first + size_);
  }

  void require_equals(const std::vector<T>& expected) const {
    REQUIRE_THAT(values(), cdp::testing::elements_equal(expected));
  }
  void require_all(T value) const { REQUIRE_THAT(values(), cdp::testing::all_equal(value)); }

 private:
  /// Read first: waiting for an idle GPU would hide a `wait()` that returns early.
  [[nodiscard]] cdp::testing::device_values<T> values() const { return {read().data(), size_}; }

  std::size_t size_;
  cdp::detail::owned_device_memory memory_;
};

/// Adds one to an element for each item. `Variant` makes as many distinct body types as needed.
template <int Variant = 0>
struct mark {
  unsigned* marks;
  __device__ void operator()(std::size_t i) const { atomicAdd(&marks[i], 1U); }
};

/// The same, but never run in the calling warp, because it takes a context.
template <int Variant = 0>
struct queued_mark {
  unsigned* marks;
  __device__ void operator()(cdp::context /*ctx*/, std::size_t i) const {
    atomicAdd(&marks[i], 1U);
  }
};

/// Runs `step` in the crew, and not as the root.
template <class Step>
struct later {
  Step step;
  __device__ void operator()(cdp::context ctx) const { ctx.then(step); }
};

__device__ inline void spin(count_t nanoseconds) {
  const count_t start = cdp::detail::gpu_clock();
  while (cdp::detail::gpu_clock() - start < nanoseconds) __nanosleep(200);
}

struct fork_and_join {
  unsigned* marks;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn(5000, mark<>{marks});
    ctx.then(5000, queued_mark<>{marks});
  }
};

/// Appends a decimal digit after many wide waves, so that work that is wrongly let through would
/// overtake it.
struct slow_update {
  count_t* value;
  unsigned addend;
  unsigned turns_left;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i != 0) return;
    if (turns_left == 0) *value = *value * 10 + addend;
    if (turns_left != 0) ctx.then(20000, slow_update{value, addend, turns_left - 1});
  }
};

/// `here(ctx).verb(...)`, on one line, stores the line that the verb's fault must name.
struct note_line {
  int* line;
  __device__ cdp::context operator()(
      cdp::context ctx, cdp::source_location where = cdp::source_location::current()) const {
    atomicExch(line, where.line);
    return ctx;
  }
};

template <class Call>
cdp::error error_of(const Call& call) {
  try {
    call();
  } catch (const cdp::error& error) {
    return error;
  }
  FAIL("The call was expected to throw.");
  std::abort();
}

inline void require_usable(cdp::executor& gpu) {
  const device_array<unsigned> marks(5000);
  gpu.run(fork_and_join{marks.data()});
  gpu.wait();
  marks.require_all(2);
}

/// Requires a fault of `kind` whose message has `words`, and that the executor then runs again.
inline cdp::error require_fault(cdp::executor& gpu, cdp::error_kind kind,
                                const std::string& words) {
  const cdp::error fault = cdp::testing::require_fault(gpu);
  CHECK_THAT(fault, cdp::testing::is_fault(kind).saying(words).sticky(false));
  require_usable(gpu);
  return fault;
}

/// The size that a full workspace's message says to try.
inline std::size_t suggested_bytes(const cdp::error& fault) {
  const std::string message = fault.what();
  return std::stoul(message.substr(message.rfind("try ") + 4)) * mebibyte;
}
