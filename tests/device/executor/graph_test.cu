// Runs captured in a CUDA graph.
#include <cdp/trace.cuh>

#include "../fixture.cuh"

namespace {

struct order {
  const unsigned* count;
  unsigned* marks;
};

/// Fails if it finds no count.
struct mark_as_ordered {
  __device__ void operator()(cdp::context ctx) const {
    const auto& given = ctx.input<order>();
    if (*given.count == 0) ctx.fail(4);
    auto* words = ctx.allocate<unsigned>(*given.count);
    ctx.fill(words, 1, *given.count);
    ctx.then(*given.count, [words, marks = given.marks](std::size_t i) { marks[i] += words[i]; });
  }
};

void set(const device_array<unsigned>& word, unsigned value) {
  cdp::check(cudaMemcpy(word.data(), &value, sizeof value, cudaMemcpyHostToDevice));
  cdp::check(cudaStreamSynchronize(nullptr));
}

}  // namespace

TEST_CASE_METHOD(with_graphs, "each replay is a whole run at the sizes that it finds") {
  const device_array<unsigned> count(1);
  const device_array<unsigned> marks(30000);
  const captured graph([&](cudaStream_t capture) {
    gpu.on(capture).with_input(order{count.data(), marks.data()}).run(mark_as_ordered{});
  });
  marks.require_all(0);

  std::vector<unsigned> expected(30000);
  std::vector<std::size_t> peaks;
  for (const unsigned items : {30000, 5, 2000, 30000}) {
    set(count, items);
    graph.replay(stream);
    gpu.wait();
    for (unsigned i = 0; i < items; ++i) ++expected[i];
    marks.require_equals(expected);
    peaks.push_back(gpu.statistics().peak_workspace_bytes);
  }
  CHECK(peaks.back() == peaks.front());
}

TEST_CASE_METHOD(with_graphs, "work after a graph waits for the children of its last run") {
  const device_array<count_t> value(1);
  const device_array<count_t> copies(3);
  const captured graph([&](cudaStream_t capture) {
    gpu.on(capture).run(1, slow_update{value.data(), 1, 40});
    gpu.on(capture).run(1, slow_update{value.data(), 2, 20});
  });
  for (int replay = 0; replay < 3; ++replay) {
    graph.replay(stream);
    cdp::check(cudaMemcpyAsync(copies.data() + replay, value.data(), sizeof(count_t),
                               cudaMemcpyDeviceToDevice, stream.get()));
  }
  cdp::check(cudaStreamSynchronize(stream.get()));
  copies.require_equals({12, 1212, 121212});
}

TEST_CASE_METHOD(with_graphs, "replays and plain runs of one executor never overlap") {
  const device_array<count_t> value(1);
  const captured graph(
      [&](cudaStream_t capture) { gpu.on(capture).run(1, slow_update{value.data(), 2, 30}); });
  gpu.run(1, slow_update{value.data(), 1, 60});
  graph.replay(stream);
  gpu.run(1, slow_update{value.data(), 3, 0});
  gpu.wait();
  value.require_all(123);
}

TEST_CASE_METHOD(with_graphs, "a replay's fault is thrown and the graph then runs again") {
  const device_array<unsigned> count(1);
  const device_array<unsigned> marks(100);
  const captured graph([&](cudaStream_t capture) {
    gpu.on(capture).with_input(order{count.data(), marks.data()}).run(mark_as_ordered{});
  });
  for (unsigned round = 1; round <= 2; ++round) {
    set(count, 0);
    graph.replay(stream);
    CHECK(cdp::testing::require_fault(gpu).user_code() == 4);
    set(count, 100);
    graph.replay(stream);
    gpu.wait();
    marks.require_all(round);
  }
  require_usable(gpu);
}

TEST_CASE_METHOD(with_graphs, "a cancel with nothing running stops no later replay") {
  const device_array<count_t> value(1);
  if (GENERATE(false, true)) gpu.cancel();
  const captured graph(
      [&](cudaStream_t capture) { gpu.on(capture).run(1, slow_update{value.data(), 1, 20}); });
  for (int cancels = 0; cancels < 4; ++cancels) {
    for (int i = 0; i < cancels; ++i) gpu.cancel();
    graph.replay(stream);
    gpu.wait();
  }
  value.require_all(1111);
}

TEST_CASE_METHOD(with_graphs, "a cancel stops the replay in flight and no later one") {
  const device_array<count_t> value(1);
  const captured endless(
      [&](cudaStream_t capture) { gpu.on(capture).run(1, slow_update{value.data(), 9, 400000}); });
  const captured brief(
      [&](cudaStream_t capture) { gpu.on(capture).run(1, slow_update{value.data(), 1, 20}); });
  for (int round = 0; round < 2; ++round) {
    endless.replay(stream);
    gpu.cancel();
    CHECK(cdp::testing::require_fault(gpu).kind() == cdp::error_kind::cancelled);
    brief.replay(stream);
    gpu.wait();
  }
  value.require_all(11);
  gpu.cancel();
  require_usable(gpu);
}

TEST_CASE_METHOD(can_capture, "a wait during a capture is refused and leaves the capture whole") {
  cdp::executor_options options;
  options.trace = true;
  cdp::executor gpu(options);
  cdp::executor other;
  const device_array<count_t> value(1);
  const auto check_refused = [](const std::string& name, const auto& call) {
    CHECK_THAT(error_of(call),
               cdp::testing::is_fault(cdp::error_kind::bad_argument)
                   .saying(name + " was called while the executor's runs are being captured"));
  };
  const captured graph([&](cudaStream_t capture) {
    gpu.wait();
    gpu.on(capture).run(1, slow_update{value.data(), 7, 5});
    check_refused("wait", [&] { gpu.wait(); });
    check_refused("wait_for", [&] { return gpu.wait_for(std::chrono::seconds(1)); });
    check_refused("check", [&] { return gpu.check(); });
    check_refused("take_trace", [&] { return cdp::take_trace(gpu); });
    other.wait();
  });
  gpu.wait();
  const test_stream stream;
  graph.replay(stream);
  gpu.wait();
  value.require_all(7);
}
