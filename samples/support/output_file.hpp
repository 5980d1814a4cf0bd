#pragma once

#include <string>
#include <string_view>

namespace support {

/// Throws bad_input for a path that plainly cannot be written, so that a long run is not wasted.
void check_output_path(const std::string& path);

/// Replaces the file at `path`, or the one that it links to, only once the new one is complete.
/// A device or a pipe is written directly. Throws bad_input.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace support
