// What the two forms of a trace share.
#pragma once

#include <cdp/detail/support/text.hpp>
#include <cdp/trace/events.hpp>
#include <string>

namespace cdp::detail {

/// As in "then at bfs.cuh:32".
inline std::string call_text(const trace_site& site) {
  return site.verb + " at " + place_text({site.file.c_str(), site.line});
}

/// `value / 10^places`, with all those decimals. printf would follow the program's locale.
inline std::string decimal_text(std::uint64_t value, std::size_t places) {
  std::string digits = std::to_string(value);
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  return digits.insert(digits.size() - places, ".");
}

inline std::string dropped_text(const trace& recorded) {
  std::uint64_t wanted = recorded.dropped + recorded.scheduling.size();
  for (const trace_wave& wave : recorded.waves) wanted += wave.children.size();
  return "The trace buffer was full, so the last " + std::to_string(recorded.dropped) + " of " +
         std::to_string(wanted) +
         " events were dropped. Raise executor_options::trace_events, or "
         "take the trace more often.";
}

}  // namespace cdp::detail
