#pragma once

#include <string>
#include <string_view>

namespace support {

/// Throws bad_input for a path that plainly cannot be written, so that a long run is not wasted.
void check_output_path(const std::string& path);

/// Whether writing one would replace the other. Neither need exist, and a device is never replaced.
bool is_same_file(const std::string& one, const std::string& other);

/// With `suffix` before the extension. A device or a pipe keeps its name.
std::string path_with_suffix(const std::string& path, const std::string& suffix);

/// Replaces the file at `path`, or the one that it links to, only once the new one is complete.
/// A device or a pipe is written directly. Throws bad_input.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace support
