// What the process knows of its launches, for an error that arrives after them.
#pragma once

#include <atomic>
#include <cdp/detail/support/text.hpp>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace cdp::detail {

/// Whether an environment variable is set, to anything but 0.
inline bool is_switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' && std::strcmp(value, "0") != 0;
}

inline std::atomic<bool>& synchronizes_launches() {
  static std::atomic<bool> enabled{is_switched_on("CDP_SYNC_LAUNCHES")};
  return enabled;
}

class launch_log {
 public:
  static launch_log& of_process() {
    static launch_log log;
    return log;
  }

  CDP_DETAIL_APART void note(const char* call, source_location where) noexcept {
    // Copies, because the library that holds the strings may be unloaded.
    entry added{};
    std::strncpy(added.call, call, sizeof added.call - 1);
    std::strncpy(added.file, file_name(where.file), sizeof added.file - 1);
    added.line = where.line;

    const std::scoped_lock lock(mutex_);
    // A loop's launches share entries, so that they do not push out all that came before.
    entry* last = newest_first_;
    while (last != &newest_first_[kept - 1] && !last->is_same_call(added)) ++last;
    added.times = (last->is_same_call(added) ? last->times : 0) + 1;
    for (; last != newest_first_; --last) last[0] = last[-1];
    *last = added;
  }

  /// As a sentence.
  CDP_DETAIL_COLD std::string text() {
    const std::scoped_lock lock(mutex_);
    std::string calls;
    for (const entry& each : newest_first_) {
      if (each.times == 0) break;
      calls += (calls.empty() ? "" : "; ") + (each.call + (" at " + place_text(each.where())));
      if (each.times > 1) calls += " (" + std::to_string(each.times) + " times)";
    }
    return calls.empty() ? "Nothing has been launched through cdpkit."
                         : "The last launches through cdpkit, newest first: " + calls + ".";
  }

 private:
  static constexpr int kept = 4;

  struct entry {
    char call[16];
    char file[96];
    int line;
    unsigned long long times;

    [[nodiscard]] source_location where() const { return {file, line}; }
    [[nodiscard]] bool is_same_call(const entry& other) const {
      return line == other.line && std::strcmp(file, other.file) == 0 &&
             std::strcmp(call, other.call) == 0;
    }
  };

  std::mutex mutex_;
  entry newest_first_[kept] = {};
};

}  // namespace cdp::detail
