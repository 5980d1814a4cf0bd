#pragma once

#include <stdexcept>

namespace support {

/// The user's file or option is at fault. A sample prints it and exits with status 2.
class bad_input : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace support
