// What every sample shares: flags, output and exit status. CLI11 and the JSON library stay behind
// this header, so nvcc never has to parse them.
#pragma once

#include <cdp/trace/events.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/program/progress.hpp"

namespace support {

enum exit_status : std::uint8_t {
  exit_verified = 0,
  exit_wrong = 1,  ///< A wrong result, one that falls short, or a fault.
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

  /// For these, `value` holds the default, which the help shows.
  void option(const std::string& name, std::uint64_t& value, std::uint64_t least,
              std::uint64_t most, const std::string& help);
  void option(const std::string& name, double& value, double least, double most,
              const std::string& help);
  void choice(const std::string& name, std::string& value, const std::vector<std::string>& words,
              const std::string& help);

  void flag(const std::string& name, bool& value, const std::string& help);

  /// Adds `--output`. What `draw` returns goes to that file, unless the result is wrong.
  void picture(const std::string& default_path, const std::function<std::string()>& draw);

  /// The same for a file that is written only if `--output` is given.
  void optional_output(const std::string& noun, const std::function<std::string()>& write);

  /// Throws bad_input if the picture or the trace would replace `input`.
  void protect(const std::string& input) const;

  /// Whether `--strict` was given.
  [[nodiscard]] bool strict() const;

  /// Whether `--trace` was given, and `--trace-events`.
  [[nodiscard]] bool traces() const;
  [[nodiscard]] std::uint64_t trace_events() const;

  /// The last one goes to the file of `--trace`, also after a fault or a wrong result.
  void keep_trace(cdp::trace recorded);

  /// For one of a job's processes, before `main`. Its errors name its rank, and its GPU is by
  /// default chosen by `local_rank`. Ranks other than 0 print no result, and add their number to
  /// the name of the trace.
  void be_rank(int rank, int local_rank);

  [[nodiscard]] support::progress& progress();

  /// Adds a field to the result.
  void report(const std::string& key, std::uint64_t value);
  void report(const std::string& key, const std::string& value);
  void report_real(const std::string& key, double value);  ///< A whole one has no fraction.
  void report_truth(const std::string& key, bool value);

  /// For a result that is right, but not what was asked for. It is printed with `cause`, and the
  /// exit status is 1. An empty cause withdraws that.
  void fall_short(const std::string& cause);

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
