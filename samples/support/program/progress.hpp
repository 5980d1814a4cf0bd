#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace support {

/// A line on standard error that says what a long run is doing. It shows only on a terminal, and
/// only after two seconds.
class progress {
 public:
  progress();
  ~progress();

  /// With `steps`, the line says how many of them are done.
  void start(const std::string& activity, std::uint64_t steps = 0);

  /// From any thread.
  void step();

  /// Clears the line, until the next `start`.
  void stop();

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace support
