#pragma once

#include <algorithm>
#include <cdp/detail/trace/json_string.hpp>
#include <cdp/detail/trace/trace_text.hpp>
#include <utility>

namespace cdp {

namespace detail {

class chrome_writer {
 public:
  explicit chrome_writer(const trace& recorded) : trace_(recorded) {}

  std::string write() && {
    text_ = R"({"displayTimeUnit":"ns","otherData":{"dropped":)" + std::to_string(trace_.dropped) +
            R"(},"traceEvents":[)"
            "\n"
            R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"cdpkit"}})";
    name_track(waves_track, "waves");
    name_track(scheduler_track, "scheduler");
    for (const trace_wave& wave : trace_.waves) add_wave(wave);
    for (const trace_span& pass : trace_.scheduling) {
      add_slice(scheduler_track, "scheduler", "scheduler", pass, "");
    }
    if (trace_.dropped != 0) {
      const std::uint64_t end = trace_.waves.empty() ? 0 : trace_.waves.back().end_ns;
      begin_event('i', waves_track, dropped_text(trace_));
      text_ += R"(,"s":"p","ts":)" + decimal_text(end, 3) + "}";
    }
    return std::move(text_) + "\n]}\n";
  }

 private:
  static constexpr std::size_t waves_track = 1;
  static constexpr std::size_t scheduler_track = 2;
  static constexpr std::size_t first_child_track = 3;

  static std::string field(const char* key, std::uint64_t value) {
    return ",\"" + std::string(key) + "\":" + std::to_string(value);
  }
  static std::string field(const char* key, std::string_view value) {
    return ",\"" + std::string(key) + "\":" + json_string(value);
  }

  void begin_event(char phase, std::size_t track, std::string_view name) {
    text_ += ",\n{\"ph\":\"" + std::string(1, phase) + R"(","pid":1)" + field("tid", track) +
             field("name", name);
  }

  void name_track(std::size_t track, const std::string& name) {
    begin_event('M', track, "thread_name");
    text_ += R"(,"args":{"name":)" + json_string(name) + "}}";
  }

  /// `fields` start with a comma.
  void add_slice(std::size_t track, const char* category, std::string_view name,
                 const trace_span& span, const std::string& fields) {
    begin_event('X', track, name);
    text_ += field("cat", category) + ",\"ts\":" + decimal_text(span.start_ns, 3) +
             ",\"dur\":" + decimal_text(span.duration_ns(), 3) + ",\"args\":{" +
             fields.substr(fields.empty() ? 0 : 1) + "}}";
  }

  /// Slices of one track may not overlap, so this is the first that is free.
  std::size_t track_for(const trace_span& span) {
    const auto free = std::find_if(busy_until_.begin(), busy_until_.end(),
                                   [&](std::uint64_t end) { return end <= span.start_ns; });
    const auto index = static_cast<std::size_t>(free - busy_until_.begin());
    if (index == busy_until_.size()) {
      busy_until_.push_back(0);
      name_track(first_child_track + index, "children");
    }
    busy_until_[index] = span.end_ns;
    return first_child_track + index;
  }

  void add_wave(const trace_wave& wave) {
    const std::string place =
        field("run", wave.run) + field("wave", wave.number) + field("depth", wave.depth);
    const char* kind = wave.number == 0 ? "root" : wave.is_continuation ? "continuations" : "forks";
    add_slice(waves_track, "wave", "wave " + std::to_string(wave.number), wave,
              place + field("kind", kind) + field("children", wave.children.size()) +
                  field("warp_copies", wave.warp_copies));

    std::vector<trace_child> children = wave.children;
    std::stable_sort(children.begin(), children.end(),
                     [](const auto& a, const auto& b) { return a.start_ns < b.start_ns; });
    for (const trace_child& child : children) {
      const trace_site& site = trace_.sites.at(child.site);
      add_slice(track_for(child), "child",
                call_text(site) + (site.body.empty() ? "" : " ") + site.body, child,
                place + field("verb", site.verb) + field("file", site.file) +
                    ",\"line\":" + std::to_string(site.line) + field("body", site.body) +
                    field("engine", name_of(child.engine)) +
                    field("launches", child.is_launch ? 1U : 0U) + field("calls", child.calls) +
                    field("items", child.items) + field("bytes", child.bytes));
    }
  }

  const trace& trace_;
  std::string text_;
  std::vector<std::uint64_t> busy_until_;
};

}  // namespace detail

/// The trace in Chrome's JSON format, which Perfetto and chrome://tracing open.
inline std::string to_chrome_json(const trace& recorded) {
  return detail::chrome_writer(recorded).write();
}

}  // namespace cdp
