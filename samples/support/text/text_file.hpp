#pragma once

#include <string>

namespace support {

/// The file's text, without a byte-order mark, and narrowed if it was UTF-16. Throws bad_input if
/// it cannot be read or is not text.
std::string read_text(const std::string& path);

}  // namespace support
