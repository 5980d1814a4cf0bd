// The memory that an executor's runs are traced into.
#pragma once

#include <cdp/detail/executor/workspace.hpp>
#include <cdp/detail/state/trace_log.hpp>
#include <forward_list>

namespace cdp::detail {

constexpr std::size_t max_trace_events = std::size_t{1} << 28;

class trace_buffer {
 public:
  /// Holds nothing unless `options.trace` is set.
  CDP_DETAIL_COLD trace_buffer(const executor_options& options, source_location where) {
    if (!options.trace) return;
    if (options.trace_events == 0 || options.trace_events > max_trace_events) {
      throw_bad_option(where,
                       "asks for a trace of " + std::to_string(options.trace_events) +
                           " events. Set executor_options::trace_events between 1 and 2^28.");
    }
    const std::size_t bytes = sizeof(trace_log) + (options.trace_events + 1) * sizeof(trace_record);
    require_for_executor(cudaMalloc(memory_.out(), bytes), where,
                         "Its trace takes " + size_text(bytes) +
                             ": lower executor_options::trace_events, or free device memory.");
    require_for_executor(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), where);
    empty_ = {0, options.trace_events};
    clear(where);
  }

  /// In device memory, or null.
  [[nodiscard]] trace_log* log() const { return static_cast<trace_log*>(memory_.get()); }

  /// For reading the log without waiting for other work.
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  [[nodiscard]] bool is_first_run() const { return names_.empty(); }

  /// Between runs.
  void clear(source_location where) const {
    check(cudaMemcpyAsync(log(), &empty_, sizeof empty_, cudaMemcpyHostToDevice, stream()), where);
    check(cudaStreamSynchronize(stream()), where);
  }

  CDP_DETAIL_COLD trace_record root_record(verb called, source_location where, const char* body,
                                           u64 items) {
    trace_record root{};
    root.kind = traced_kind::root;
    root.called = called;
    root.file = kept(where.file);
    root.line = where.line;
    root.body = body == nullptr ? nullptr : kept(body);
    root.calls = 1;
    root.items = items;
    return root;
  }

 private:
  /// A copy that lasts as long as any graph that may replay the run.
  CDP_DETAIL_COLD const char* kept(const char* text) {
    for (const std::string& name : names_) {
      if (name == text) return name.c_str();
    }
    return names_.emplace_front(text).c_str();
  }

  owned_device_memory memory_;
  owned_stream stream_;
  trace_log empty_{};
  std::forward_list<std::string> names_;
};

}  // namespace cdp::detail
