#include "support/output/output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "support/text/bad_input.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw bad_input("cannot write '" + path + "': " + cause + ". Choose another path.");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_directly(const fs::path& path, std::string_view bytes,
                               const char* mode = "wb") {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (file == nullptr) return last_error();
  std::error_code error;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) error = last_error();
  if (std::fclose(file) != 0 && !error) error = last_error();
  return error;
}

bool is_special(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::exists(status) && !fs::is_regular_file(status);
}

fs::path partial_in(const fs::path& folder) {
  return folder / (".partial-" + std::to_string(std::random_device()()));
}

/// Tries to, and leaves all as it was. A pipe or a device is not tried: its reader would notice.
std::error_code why_unwritable(const fs::path& path, const fs::path& folder) {
  std::error_code ignored;
  if (is_special(path)) return {};
  if (fs::exists(path, ignored)) return write_directly(path, "", "ab");
  const fs::path trial = partial_in(folder);
  const std::error_code error = write_directly(trial, "");
  fs::remove(trial, ignored);
  return error;
}

std::error_code replace(const fs::path& path, std::string_view bytes) {
  if (is_special(path)) return write_directly(path, bytes);

  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return error;
  const fs::path partial = partial_in(target.parent_path());
  error = write_directly(partial, bytes);
  if (!error && fs::exists(old)) fs::permissions(partial, old.permissions(), ignored);
  if (!error) fs::rename(partial, target, error);
  if (error) fs::remove(partial, ignored);
  return error;
}

}  // namespace

void check_output_path(const std::string& path) {
  std::error_code ignored;
  if (path.empty()) refuse(path, "the name is empty");
  if (fs::is_directory(path, ignored)) refuse(path, "it is a folder");
  const fs::path folder = fs::absolute(path, ignored).parent_path();
  if (!fs::is_directory(folder, ignored)) refuse(path, "its folder does not exist");
  if (const std::error_code error = why_unwritable(path, folder)) refuse(path, error.message());
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto whole = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  return !is_special(one) && (fs::equivalent(one, other, ignored) || whole(one) == whole(other));
}

std::string path_with_suffix(const std::string& path, const std::string& suffix) {
  if (is_special(path)) return path;
  const fs::path whole = path;
  return (whole.parent_path() / whole.stem()).string() + suffix + whole.extension().string();
}

void write_file(const std::string& path, std::string_view bytes) {
  if (const std::error_code error = replace(path, bytes)) refuse(path, error.message());
}

}  // namespace support
