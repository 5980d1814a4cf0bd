// Runs whose root is in a module. The crew calls bodies through pointers, so it must be the
// module's own. All other kernels of a run are the host program's.
#pragma once

#include <cdp/detail/support/verb_names.hpp>
#include <cdp/module_kernel.hpp>
#include <cdp/run_request.cuh>

namespace cdp::detail {

/// Its arguments are given by their addresses, and have the sizes of the kernel's parameters.
struct module_runs {
  template <class Input>
  __forceinline__ static void run_kernel(const run_request<Input>& request,
                                         const module_kernel& kernel, const shape& shape,
                                         std::vector<void*> arguments) {
    check_root(request.target_, kernel, verb::run_kernel, shape.where());
    request.check_root_shape(shape);
    const device_scope scope(request.target_.device);
    arguments.insert(arguments.begin(), nullptr);
    request.start_kernel(kernel.handle_, arguments.data(), shape, kernel.crew_);
  }

  template <class Input>
  __forceinline__ static void run_program(const run_request<Input>& request,
                                          const module_kernel& program,
                                          std::vector<void*> arguments, source_location where) {
    check_root(request.target_, program, verb::run_program, where);
    arguments.insert(arguments.begin(), 2, nullptr);
    request.start_program(program.handle_, arguments.data(), nullptr, where);
  }

  template <class Input>
  static cudaStream_t stream_of(const run_request<Input>& request) {
    return request.stream_;
  }

  static source_location place_of(const module_kernel& kernel) { return kernel.where_; }

 private:
  static void check_root(const run_target& target, const module_kernel& root, verb called,
                         source_location where) {
    if (root.is_program_ != (called == verb::run_program)) {
      throw_bad_argument(name_of(called), where,
                         "was given " + root.name_ +
                             (root.is_program_ ? ", which is a program. Start it with run_program."
                                               : ", which is a kernel. Start it with a grid and a "
                                                 "block, and not as a program."));
    }
    if (root.device_ != target.device) {
      throw_bad_argument(name_of(called), where,
                         "was given " + root.name_ + ", whose module is loaded on GPU " +
                             std::to_string(root.device_) + ", but the executor is on GPU " +
                             std::to_string(target.device) + ". Load the module for each GPU.");
    }
  }
};

}  // namespace cdp::detail
