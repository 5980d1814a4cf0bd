// An executor's workspace: its own, or the caller's.
#pragma once

#include <cdp/detail/cuda/handles.hpp>
#include <cdp/detail/executor/fault_text.hpp>
#include <cdp/detail/executor/workspace_plan.hpp>
#include <cdp/devices.hpp>
#include <cdp/executor_options.hpp>

namespace cdp::detail {

[[noreturn]] CDP_DETAIL_COLD inline void throw_bad_option(source_location where,
                                                          const std::string& text) {
  throw_bad_argument("the executor", where, text);
}

inline void require_for_executor(cudaError_t status, source_location where,
                                 const std::string& remedy = "") {
  if (status != cudaSuccess) throw_status(status, "creating an executor", where, remedy);
}

class workspace {
 public:
  CDP_DETAIL_COLD workspace(const executor_options& options, source_location where)
      : memory_(options.workspace), bytes_(options.workspace_bytes) {
    if (bytes_ < min_workspace_bytes || bytes_ > max_workspace_bytes) {
      throw_bad_option(where,
                       "asks for a workspace of " + size_text(bytes_) +
                           ". Set executor_options::workspace_bytes between 256 KiB and 256 GiB.");
    }
    require_for_executor(cudaGetDevice(&device_), where, no_gpu_remedy);
    if (memory_ != nullptr) {
      check_callers(options.workspace.known_bytes(), where);
      return;
    }
    require_for_executor(cudaMalloc(owned_.out(), bytes_), where,
                         "Its workspace takes " + size_text(bytes_) +
                             ": lower executor_options::workspace_bytes, or free device memory.");
    memory_ = owned_.get();
  }

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] run_state* state() const { return state_in(memory_); }
  [[nodiscard]] workspace_layout plan() const { return plan_workspace(memory_, bytes_); }

 private:
  CDP_DETAIL_COLD void check_callers(std::size_t known_bytes, source_location where) const {
    const auto is_on_device = [&](std::size_t offset) {
      cudaPointerAttributes place{};
      require_for_executor(cudaPointerGetAttributes(&place, static_cast<char*>(memory_) + offset),
                           where);
      return place.type == cudaMemoryTypeManaged ||
             (place.type == cudaMemoryTypeDevice && place.device == device_);
    };
    if (!is_on_device(0)) {
      throw_bad_option(
          where, "was given a workspace that is not memory of GPU " + std::to_string(device_) +
                     ". Set executor_options::workspace to device memory, or leave it unset.");
    }
    if (known_bytes < bytes_ || !is_on_device(bytes_ - 1)) {
      throw_bad_option(where, "was given a workspace of less than " + size_text(bytes_) +
                                  ". Set executor_options::workspace_bytes to its size.");
    }
  }

  void* memory_;
  std::size_t bytes_;
  int device_ = 0;
  owned_device_memory owned_;
};

}  // namespace cdp::detail
