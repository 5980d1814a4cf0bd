#pragma once

#include <cuda_runtime_api.h>

#include <cdp/detail/support/launch_log.hpp>
#include <cdp/detail/support/statuses.hpp>
#include <cdp/source_location.hpp>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace cdp {

/// What went wrong. Later releases may add values.
enum class error_kind : std::uint8_t {
  cuda,             ///< A CUDA call or a kernel failed; see `error::status()`.
  bad_argument,     ///< A call was given something that it cannot use.
  bad_shape,        ///< A launch shape that the device, or that kernel, cannot run.
  bad_pointer,      ///< A pointer that another grid cannot use, or an overlapping copy.
  wrong_input,      ///< `context::input<T>()` in a run that has no input of type `T`.
  workspace_full,   ///< The message gives a `workspace_bytes` to try, if one could do.
  limit_exceeded,   ///< One wave holds more than any workspace can; see docs/reference.md.
  user_failure,     ///< `context::fail`; see `error::user_code()`.
  too_many_waves,   ///< The run reached `executor_options::max_waves`.
  cancelled,        ///< `executor::cancel` stopped the run.
  deadline_missed,  ///< A program waited longer than `executor_options::child_deadline`.
  arena_full,       ///< The message says how much was wanted; see `arena::grow`.
};

namespace detail {

inline const char* name_of(error_kind kind) {
  switch (kind) {
    case error_kind::cuda: return "cuda";
    case error_kind::bad_argument: return "bad_argument";
    case error_kind::bad_shape: return "bad_shape";
    case error_kind::bad_pointer: return "bad_pointer";
    case error_kind::wrong_input: return "wrong_input";
    case error_kind::workspace_full: return "workspace_full";
    case error_kind::limit_exceeded: return "limit_exceeded";
    case error_kind::user_failure: return "user_failure";
    case error_kind::too_many_waves: return "too_many_waves";
    case error_kind::cancelled: return "cancelled";
    case error_kind::deadline_missed: return "deadline_missed";
    case error_kind::arena_full: return "arena_full";
  }
  return "unknown";
}

struct error_facts {
  error_kind kind = error_kind::cuda;
  cudaError_t status = cudaSuccess;
  char file[256] = {};  // Not a std::string, so that copying an exception cannot throw.
  int line = 0;
  std::uint64_t wave = 0;
  int user_code = 0;
};

CDP_DETAIL_COLD inline error_facts facts_at(error_kind kind, source_location where) {
  error_facts facts;
  facts.kind = kind;
  facts.line = where.line;
  const std::string path = where.file;
  constexpr std::size_t room = sizeof facts.file - 1;
  path.copy(facts.file, room, path.size() > room ? path.size() - room : 0);
  return facts;
}

}  // namespace detail

/// Everything that cdpkit throws. `what()` says what happened, where, and what to do.
class error : public std::runtime_error {
 public:
  /// For the library alone.
  error(const std::string& message, const detail::error_facts& facts)
      : std::runtime_error(message), facts_(facts) {}

  /// What went wrong.
  [[nodiscard]] error_kind kind() const noexcept { return facts_.kind; }

  /// CUDA's own status, or `cudaSuccess` if CUDA reported nothing.
  [[nodiscard]] cudaError_t status() const noexcept { return facts_.status; }

  /// Whether the CUDA context is lost. If not, an executor can run again.
  [[nodiscard]] bool sticky() const noexcept { return detail::is_sticky(facts_.status); }

  /// Whether `status()` arose in work on the GPU. If so, the call that threw only reported it.
  [[nodiscard]] bool asynchronous() const noexcept {
    return detail::is_asynchronous(facts_.status);
  }

  /// The file of the call that failed, on the host or on the device.
  [[nodiscard]] const char* file() const noexcept { return facts_.file; }

  /// Its line.
  [[nodiscard]] int line() const noexcept { return facts_.line; }

  /// The wave of a device-side fault. The root is wave 0.
  [[nodiscard]] std::uint64_t wave() const noexcept { return facts_.wave; }

  /// The code given to `context::fail`.
  [[nodiscard]] int user_code() const noexcept { return facts_.user_code; }

 private:
  detail::error_facts facts_;
};

namespace detail {

[[noreturn]] CDP_DETAIL_COLD inline void throw_bad_argument(const std::string& subject,
                                                            source_location where,
                                                            const std::string& problem) {
  throw error(subject + " at " + place_text(where) + " " + problem,
              facts_at(error_kind::bad_argument, where));
}

[[noreturn]] CDP_DETAIL_COLD inline void throw_cuda(cudaError_t status, source_location where,
                                                    const std::string& message) {
  cudaGetLastError();  // Reported here, so it must not be blamed on a later call as well.
  error_facts facts = facts_at(error_kind::cuda, where);
  facts.status = status;
  throw error(message, facts);
}

/// `remedy` is for an error that is the call's own.
[[noreturn]] CDP_DETAIL_COLD inline void throw_status(cudaError_t status, const std::string& action,
                                                      source_location where,
                                                      const std::string& remedy = "") {
  std::string message = action + " at " + place_text(where);
  if (is_asynchronous(status)) {
    message += " met " + status_text(status) +
               ", which is not its own error: earlier work on the GPU failed. ";
    message += launch_log::of_process().text();
    message += synchronizes_launches()
                   ? " Launches are synchronised, so look first at work that was started otherwise."
                   : " Set CDP_SYNC_LAUNCHES=1 to find the launch.";
    message += sticky_advice(status);
  } else {
    message += " failed with " + status_text(status) + ": its own error, and not sticky.";
    const std::string advice = remedy_for(status, remedy);
    if (!advice.empty()) message += " " + advice;
  }
  throw_cuda(status, where, message);
}

/// So that no caller of `require` holds the code that makes strings.
[[noreturn]] CDP_DETAIL_COLD inline void throw_required(cudaError_t status, const char* action,
                                                        source_location where, const char* remedy) {
  throw_status(status, action, where, remedy);
}

inline void require(cudaError_t status, const char* action, source_location where,
                    const char* remedy = "") {
  if (status != cudaSuccess) throw_required(status, action, where, remedy);
}

}  // namespace detail

/// Throws cdp::error unless `status` is `cudaSuccess`. The message says whether that is the call's
/// own error or one of earlier work, and CUDA's last error is cleared.
inline void check(cudaError_t status, source_location where = source_location::current()) {
  detail::require(status, "a CUDA call", where);
}

}  // namespace cdp
