#pragma once

#include <cdp/source_location.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace cdp {

namespace detail {
struct module_runs;
}

/// A parameter of a cdp::module_kernel.
struct kernel_parameter {
  /// As in "float const*". Empty in an extern "C" kernel, whose symbol has no types.
  std::string type;
  std::size_t bytes = 0;  ///< Its size.
};

/// A root in a cdp::device_module, for `executor::run_kernel` or `run_program`. It is valid for as
/// long as its module.
class module_kernel {
 public:
  /// As in the source, with its namespaces.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether it is for `run_program`, and not `run_kernel`.
  [[nodiscard]] bool is_program() const { return is_program_; }

  /// Those that follow its context or its team.
  [[nodiscard]] const std::vector<kernel_parameter>& parameters() const { return parameters_; }

 private:
  friend class device_module;
  friend struct detail::module_runs;

  module_kernel() = default;

  std::string name_;
  std::vector<kernel_parameter> parameters_;
  const void* handle_ = nullptr;
  const void* crew_ = nullptr;
  int device_ = 0;
  bool is_program_ = false;
  source_location where_;  // Of its look-up. No default argument can follow a program's arguments.
};

}  // namespace cdp
