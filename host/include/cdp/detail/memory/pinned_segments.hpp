// The registrations of a cdp::pinned_region.
#pragma once

#include <algorithm>
#include <cdp/detail/cuda/handles.hpp>
#include <cdp/detail/memory/pinning_failure.hpp>
#include <cdp/detail/support/profiler_range.hpp>
#include <cdp/pinning_options.hpp>
#include <vector>

namespace cdp::detail {

class pinned_segments {
 public:
  pinned_segments() = default;

  CDP_DETAIL_COLD pinned_segments(const void* data, std::size_t bytes, bool is_const,
                                  const pinning_options& options, source_location where)
      : data_(static_cast<char*>(const_cast<void*>(data))), bytes_(bytes), is_read_only_(is_const) {
    const profiler_range range("cdp::pinned_region");
    check_arguments(options, where);
    const std::size_t least = options.granularity > mebibyte ? options.granularity : mebibyte;
    std::size_t limit = options.segment_bytes;
    while (pinned_bytes() < bytes_) {
      const std::size_t tried = next_length(limit, options.granularity);
      const cudaError_t status = pin_next(tried);
      if (status == cudaSuccess) continue;

      const pinning_failure failure = diagnose(status, tried);
      if (begins_pinning_read_only(failure)) continue;
      if (!failure.may_fit_smaller() || tried <= least) {
        give_up(failure, options.allow_partial, where);
        return;
      }
      limit = tried / 2 > least ? tried / 2 : least;
    }
  }

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] bool is_read_only() const { return is_read_only_; }
  [[nodiscard]] const std::string& shortfall() const { return shortfall_; }
  [[nodiscard]] std::size_t count() const { return segments_.size(); }
  [[nodiscard]] std::size_t pinned_bytes() const {
    return segments_.empty() ? 0 : segments_.back().end;
  }

  /// The end of the segment that holds `offset`. The pageable rest counts as one.
  [[nodiscard]] std::size_t end_after(std::size_t offset) const {
    const auto found =
        std::partition_point(segments_.begin(), segments_.end(),
                             [=](const segment& each) { return each.end <= offset; });
    return found == segments_.end() ? bytes_ : found->end;
  }

 private:
  struct segment {
    owned<void*, cudaHostUnregister> start;
    std::size_t end;
  };

  CDP_DETAIL_COLD void check_arguments(const pinning_options& options,
                                       source_location where) const {
    const char* problem = nullptr;
    if (data_ == nullptr && bytes_ != 0) {
      problem = "was given a null pointer. Give it host memory.";
    } else if (bytes_ > ~reinterpret_cast<std::uintptr_t>(data_)) {
      problem = "was given more bytes than any memory holds. Check for a negative size.";
    } else if (options.segment_bytes == 0 || options.segment_bytes > gibibyte) {
      problem = "has a bad segment size. Set pinning_options::segment_bytes from 1 byte to 1 GiB.";
    } else if (options.granularity == 0 || options.granularity > options.segment_bytes) {
      problem = "has a bad granularity. Set pinning_options::granularity from 1 to segment_bytes.";
    }
    if (problem != nullptr) throw_bad_argument("the pinned_region", where, problem);
  }

  /// CUDA lets two segments share a page, but unless records say otherwise, they end on one.
  [[nodiscard]] std::size_t next_length(std::size_t limit, std::size_t granularity) const {
    constexpr std::size_t largest_page = std::size_t{64} << 10;
    const std::size_t offset = pinned_bytes();
    if (bytes_ - offset <= limit) return bytes_ - offset;
    if (granularity != 1 || limit < largest_page) return limit - limit % granularity;
    return limit - (reinterpret_cast<std::uintptr_t>(data_) + offset + limit) % largest_page;
  }

  cudaError_t pin_next(std::size_t length) {
    const std::size_t offset = pinned_bytes();
    segments_.push_back({{}, offset + length});  // First, because it may throw.
    const cudaError_t status = cudaHostRegister(
        data_ + offset, length,
        cudaHostRegisterPortable | (pins_read_only_ ? cudaHostRegisterReadOnly : 0));
    if (status == cudaSuccess) {
      *segments_.back().start.out() = data_ + offset;
    } else {
      segments_.pop_back();
      cudaGetLastError();
    }
    return status;
  }

  [[nodiscard]] pinning_failure diagnose(cudaError_t status, std::size_t tried) const {
    const std::size_t offset = pinned_bytes();
    const mapping_facts rest = inspect_mapping(data_ + offset, bytes_ - offset);
    return {status, offset, tried, rest,
            find_cause(status, data_ + offset, rest, bytes_ - offset, pins_read_only_)};
  }

  /// Only once a plain pin has failed: not every GPU can, and a const pointer does not mean that
  /// nobody else has CUDA write to the memory.
  bool begins_pinning_read_only(const pinning_failure& failure) {
    const mapping_facts& rest = failure.rest;
    const bool may_help =
        !rest.is_writable || (is_read_only_ && (rest.has_shared_part || !rest.is_known));
    is_read_only_ = is_read_only_ || !rest.is_writable;
    if (pins_read_only_ || !may_help || !failure.may_fit_smaller()) return false;
    pins_read_only_ = true;
    return true;
  }

  void give_up(const pinning_failure& failure, bool allow_partial, source_location where) {
    const std::string action = pinning_action(failure, bytes_);
    std::string cause = cause_text(failure);
    if (failure.may_stay_pageable()) {
      if (allow_partial) {
        shortfall_ = action + " failed with " + status_text(failure.status) + ". " + cause;
        return;
      }
      cause += " Or set pinning_options::allow_partial, to copy the rest as pageable memory.";
    }
    throw_status(failure.status, action, where, "Nothing was left pinned. " + cause);
  }

  char* data_ = nullptr;
  std::size_t bytes_ = 0;
  bool is_read_only_ = false;
  bool pins_read_only_ = false;
  std::vector<segment> segments_;
  std::string shortfall_;
};

}  // namespace cdp::detail
