#pragma once

#include <stdexcept>
#include <string>

namespace support {

/// The user's file or option is at fault. A sample prints it and exits with status 2.
class bad_input : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline bad_input bad_line(const std::string& file, std::size_t line, const std::string& cause) {
  return bad_input{file + ", line " + std::to_string(line == 0 ? 1 : line) + ": " + cause};
}

}  // namespace support
