#include "support/program/progress.hpp"

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

namespace support {
namespace {

bool stderr_is_terminal() {
#if defined(_WIN32)
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

struct progress::state {
  using clock = std::chrono::steady_clock;

  clock::time_point began = clock::now();
  std::atomic<std::uint64_t> done{0};
  std::thread painter;

  std::mutex mutex;  // For all that follows.
  std::condition_variable wake;
  std::string activity;
  std::uint64_t steps = 0;
  bool stopping = false;

  void paint_until_stopped() {
    constexpr std::chrono::milliseconds period(250);
    constexpr std::chrono::seconds quiet_for(2);
    std::unique_lock lock(mutex);
    int width = 0;
    while (!wake.wait_for(lock, period, [&] { return stopping; })) {
      const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(clock::now() - began);
      if (elapsed < quiet_for) continue;
      std::string line = std::to_string(elapsed.count()) + " s: " + activity;
      if (steps != 0) line += ", " + std::to_string(100 * done / steps) + "%";
      width = std::fprintf(stderr, "\r%-*s", width, line.c_str()) - 1;
    }
    if (width != 0) std::fprintf(stderr, "\r%*s\r", width, "");
  }
};

progress::progress() : state_(std::make_unique<state>()) {}

progress::~progress() { stop(); }

void progress::start(const std::string& activity, std::uint64_t steps) {
  const std::scoped_lock lock(state_->mutex);
  state_->activity = activity;
  state_->steps = steps;
  state_->done = 0;
  state_->stopping = false;
  if (state_->painter.joinable() || !stderr_is_terminal()) return;
  state_->painter = std::thread(&state::paint_until_stopped, state_.get());
}

void progress::step() { state_->done.fetch_add(1, std::memory_order_relaxed); }

void progress::stop() {
  if (!state_->painter.joinable()) return;
  {
    const std::scoped_lock lock(state_->mutex);
    state_->stopping = true;
  }
  state_->wake.notify_one();
  state_->painter.join();
}

}  // namespace support
