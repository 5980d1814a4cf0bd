// From the device's records to a cdp::trace. It is plain C++, and touches no GPU.
#pragma once

#include <algorithm>
#include <cdp/detail/state/crew_state.hpp>
#include <cdp/detail/state/trace_log.hpp>
#include <cdp/detail/support/verb_names.hpp>
#include <cdp/trace/events.hpp>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

namespace cdp::detail {

/// The type in a string of `signature_naming`. Each compiler spells a lambda in its own way.
inline std::string type_in_signature(const std::string& signature) {
  const std::size_t at = signature.find("T = ");
  if (at == std::string::npos) return signature;  // It has lost its start, or is empty.
  std::string type = signature.substr(at + 4, signature.size() - at - 5);
  for (const char* prefix : {"lambda ", "(lambda", "__nv_dl_wrapper", "__nv_hdl_wrapper"}) {
    if (type.rfind(prefix, 0) == 0) return "lambda";
  }
  for (const std::string hidden : {"<unnamed>::", "{anonymous}::", "(anonymous namespace)::"}) {
    for (std::size_t found = 0; (found = type.find(hidden)) != std::string::npos;) {
      type.erase(found, hidden.size());
    }
  }
  // nvcc's name for the same, in host code.
  for (std::size_t found = 0; (found = type.find("_GLOBAL__N_")) != std::string::npos;) {
    type.erase(found, (std::min)(type.find("::", found), type.size()) + 2 - found);
  }
  return type;
}

inline trace_engine engine_of(const trace_record& record) {
  switch (record.kind) {
    case traced_kind::wide:
      return record.in_crew && record.items <= max_narrow_items ? trace_engine::resident
                                                                : trace_engine::wide;
    case traced_kind::blocks: return trace_engine::blocks;
    case traced_kind::launch: return trace_engine::launch;
    case traced_kind::stream: return trace_engine::stream;
    case traced_kind::reduction: return trace_engine::reduction;
    case traced_kind::kernel_copy: return trace_engine::kernel_copy;
    case traced_kind::runtime_copy: return trace_engine::runtime_copy;
    case traced_kind::tree: return trace_engine::tree;
    case traced_kind::transform: return trace_engine::transform;
    case traced_kind::scan: return trace_engine::scan;
    default: return trace_engine::root;
  }
}

/// Takes records in the order that they were reserved, with strings that are in host memory, and
/// outlive it.
class trace_decoder {
 public:
  void add(const trace_record& record) {
    if (result_.waves.empty()) origin_ = record.start;
    if (record.kind == traced_kind::scheduler) {
      add_scheduler(record);
      return;
    }
    if (record.kind == traced_kind::root || record.wave != last_wave_) open_wave(record);
    add_child(record);
    last_wave_ = record.wave;
  }

  trace finish(u64 dropped) && {
    close_wave();
    result_.dropped = dropped;
    return std::move(result_);
  }

 private:
  [[nodiscard]] u64 time_of(u64 clock) const { return clock > origin_ ? clock - origin_ : 0; }

  void add_scheduler(const trace_record& record) {
    if (result_.waves.empty()) return;
    const u64 start = time_of(record.start);
    result_.scheduling.push_back({start, (std::max)(start, time_of(record.end))});
    end_children_at(start);
    result_.waves.back().warp_copies += record.items - std::exchange(warp_copies_, record.items);
    if (record.joins) last_depth_ = depth_at_base_[0] = 0;
  }

  void end_children_at(u64 time) {
    for (const std::size_t index : std::exchange(without_end_, {})) {
      trace_child& child = result_.waves.back().children[index];
      child.end_ns = std::max<u64>(child.start_ns, time);
    }
  }

  void close_wave() {
    without_end_.clear();
    if (result_.waves.empty()) return;
    trace_wave& wave = result_.waves.back();
    wave.start_ns = wave.children.front().start_ns;
    for (const trace_child& child : wave.children) {
      wave.start_ns = (std::min)(wave.start_ns, child.start_ns);
      wave.end_ns = (std::max)(wave.end_ns, child.end_ns);
    }
    earliest_start_ = wave.end_ns;
  }

  /// Forks run straight after their callers. A continuation takes its caller's place on the stack,
  /// and nothing else runs there in between.
  void open_wave(const trace_record& record) {
    if (record.kind != traced_kind::root) end_children_at(time_of(record.start));
    close_wave();
    trace_wave wave;
    wave.number = record.wave;
    wave.is_continuation = record.joins;
    if (record.kind == traced_kind::root || result_.waves.empty()) {
      wave.run = result_.waves.empty() ? 0 : result_.waves.back().run + 1;
      warp_copies_ = 0;
    } else {
      wave.run = result_.waves.back().run;
      wave.depth = record.joins ? depth_at_base_[record.base] : last_depth_ + 1;
    }
    last_depth_ = depth_at_base_[record.base] = wave.depth;
    result_.waves.push_back(std::move(wave));
  }

  void add_child(const trace_record& record) {
    const traced_kind kind = record.kind;
    const bool is_copy = kind == traced_kind::kernel_copy || kind == traced_kind::runtime_copy;
    trace_child child;
    child.start_ns = (std::max)(time_of(record.start), earliest_start_);
    child.end_ns = std::max<u64>(time_of(record.end), child.start_ns);
    child.site = site_of(record, is_copy ? nullptr : record.body);
    child.engine = engine_of(record);
    child.is_launch =
        kind != traced_kind::root && !record.in_crew && kind != traced_kind::runtime_copy;
    child.calls = record.calls;
    (is_copy ? child.bytes : child.items) = record.items;

    std::vector<trace_child>& children = result_.waves.back().children;
    if (record.end == 0) without_end_.push_back(children.size());
    children.push_back(child);
  }

  std::size_t site_of(const trace_record& record, const char* body) {
    const auto [place, is_new] =
        sites_.try_emplace({record.called, record.line, record.file, body == nullptr ? "" : body},
                           result_.sites.size());
    if (is_new) {
      result_.sites.push_back({name_of(record.called), record.file, record.line,
                               type_in_signature(std::string(std::get<3>(place->first)))});
    }
    return place->second;
  }

  trace result_;
  u64 last_wave_ = 0;
  u64 last_depth_ = 0;
  u64 origin_ = 0;
  u64 earliest_start_ = 0;
  u64 warp_copies_ = 0;
  std::vector<std::size_t> without_end_;  // Children of the last wave.
  std::map<unsigned, u64> depth_at_base_;
  std::map<std::tuple<verb, int, std::string_view, std::string_view>, std::size_t> sites_;
};

}  // namespace cdp::detail
