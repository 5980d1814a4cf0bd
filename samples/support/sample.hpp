// What every sample shares: flags, output and exit status. CLI11 and the JSON library stay behind
// this header, so nvcc never has to parse them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace support {

enum exit_status : std::uint8_t {
  exit_verified = 0,
  exit_wrong = 1,  ///< A wrong result, or a fault.
  exit_bad_input = 2,
  exit_no_gpu = 77,
};

class sample {
 public:
  sample(const std::string& name, const std::string& description);
  ~sample();

  /// A name without dashes is a positional argument.
  void option(const std::string& name, std::optional<std::string>& value, const std::string& help);
  void option(const std::string& name, std::optional<std::uint64_t>& value, std::uint64_t least,
              std::uint64_t most, const std::string& help);

  /// Adds a field to the result.
  void report(const std::string& key, std::uint64_t value);
  void report(const std::string& key, const std::string& value);

  /// Parses the command line, runs the two parts, prints the result, and returns the exit status.
  /// `on_host` reads the input and computes the reference. `on_gpu`, which `--reference` leaves
  /// out, returns whether the GPU's result matches it.
  int main(int argc, char** argv, const std::function<void()>& on_host,
           const std::function<bool()>& on_gpu);

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace support
