// The usual mistakes, as a trace shows them.
#pragma once

#include <algorithm>
#include <cdp/detail/state/run_state.hpp>
#include <cdp/detail/trace/trace_text.hpp>
#include <map>
#include <utility>

namespace cdp::detail {

// Fewer waves than this in each run, or fewer launches, are not worth a change.
constexpr std::uint64_t many_waves = 32;
constexpr std::uint64_t many_launches = 256;

inline bool is_scheduled(const trace_wave& wave) { return wave.number != 0 && !wave.is_resident(); }

/// What a wave costs to start in this trace: the median time from one's end to a scheduled one's
/// start.
inline std::uint64_t wave_cost_ns(const trace& recorded) {
  std::vector<std::uint64_t> gaps;
  for (std::size_t i = 1; i < recorded.waves.size(); ++i) {
    const trace_wave& wave = recorded.waves[i];
    if (is_scheduled(wave)) {
      gaps.push_back(wave.start_ns - (std::min)(wave.start_ns, recorded.waves[i - 1].end_ns));
    }
  }
  std::sort(gaps.begin(), gaps.end());
  return gaps.empty() ? 0 : gaps[gaps.size() / 2];
}

/// Counts by key, and knows the commonest.
template <class Key>
struct tally {
  std::map<Key, std::uint64_t> counts;
  std::uint64_t total = 0;

  void add(const Key& key) {
    ++counts[key];
    ++total;
  }
  [[nodiscard]] const Key& commonest() const {
    return std::max_element(counts.begin(), counts.end(),
                            [](const auto& a, const auto& b) { return a.second < b.second; })
        ->first;
  }
};

inline bool runs_bodies(const trace_child& child) {
  return child.engine == trace_engine::wide || child.engine == trace_engine::resident;
}

/// Whether it has few enough items to be resident, and nothing but bodies.
inline bool is_narrow(const trace_wave& wave) {
  std::uint64_t items = 0;
  for (const trace_child& child : wave.children) items += child.items;
  return items <= max_narrow_items &&
         std::all_of(wave.children.begin(), wave.children.end(), runs_bodies);
}

class trace_adviser {
 public:
  explicit trace_adviser(const trace& recorded)
      : trace_(recorded), wave_cost_ns_(wave_cost_ns(recorded)) {
    for (std::size_t i = 0; i < recorded.waves.size(); ++i) {
      const trace_wave& wave = recorded.waves[i];
      if (wave.number == 0 || i == 0) {
        ++runs_;
      } else {
        inspect(recorded.waves[i - 1], wave);
      }
    }
  }

  [[nodiscard]] std::vector<std::string> advice() const {
    std::vector<std::string> found;
    if (is_many(mixed_.total, many_waves)) {
      const auto [one, other] = mixed_.commonest();
      found.push_back("Mixed body types: " + std::to_string(mixed_.total) +
                      " narrow waves could not stay resident, because they had many types, most "
                      "often between " +
                      call(one) + " and " + call(other) +
                      ". Merge bodies into one type, with a member that says which to do.");
    }
    if (is_many(tiny_.total, many_waves)) {
      found.push_back(
          "Many tiny waves: " + std::to_string(tiny_.total) + " waves did less work than the " +
          std::to_string((wave_cost_ns_ + 500) / 1000) +
          " us that the scheduler took to start one, most often from " + call(tiny_.commonest()) +
          ". Do more in each wave, or use spawn in place of block tasks and kernels: the crew runs "
          "bodies with no launch.");
    }
    if (is_many(launches_.total, many_launches)) {
      found.push_back("Raw launches in bulk: " + std::to_string(launches_.total) +
                      " calls took a launch each, most often " + call(launches_.commonest()) +
                      ". Use spawn or spawn_blocks, which take one launch for a whole wave.");
    }
    if (is_many(copies_.total, many_launches)) {
      found.push_back(
          "Runtime copies in bulk: " + std::to_string(copies_.total) +
          " copies took a launch each, most often " + call(copies_.commonest()) +
          ". Leave the copy engine automatic, which takes one launch for a whole wave.");
    }
    return found;
  }

 private:
  [[nodiscard]] bool is_many(std::uint64_t count, std::uint64_t least) const {
    return count != 0 && count / runs_ >= least;
  }

  [[nodiscard]] std::string call(std::size_t site) const {
    return call_text(trace_.sites.at(site));
  }

  /// Lambdas have no names, so each call's is taken for a type of its own.
  [[nodiscard]] bool differ_in_type(const trace_child& one, const trace_child& other) const {
    const std::string& body = trace_.sites.at(one.site).body;
    return one.site != other.site && (body == "lambda" || body != trace_.sites.at(other.site).body);
  }

  void inspect(const trace_wave& before, const trace_wave& wave) {
    for (const trace_child& child : wave.children) {
      if (child.engine == trace_engine::launch || child.engine == trace_engine::stream) {
        launches_.add(child.site);
      }
      if (child.engine == trace_engine::runtime_copy) copies_.add(child.site);
    }
    if (!is_scheduled(wave) || before.children.empty()) return;
    const trace_child& last = wave.children.back();

    const trace_wave& rival = wave.children.size() > 1 ? wave : before;
    const trace_child& first = rival.children.front();
    // The steps of a sequence are of different types whatever the user does.
    const auto is_step = [&](const trace_child& child) {
      return trace_.sites.at(child.site).verb == "sequence";
    };
    if (is_narrow(wave) && is_narrow(rival) && differ_in_type(first, last) && !is_step(first) &&
        !is_step(last)) {
      mixed_.add(std::minmax(first.site, last.site));
    } else if (wave.duration_ns() < wave_cost_ns_) {
      tiny_.add(last.site);
    }
  }

  const trace& trace_;
  std::uint64_t wave_cost_ns_;
  std::uint64_t runs_ = 0;
  tally<std::pair<std::size_t, std::size_t>> mixed_;
  tally<std::size_t> tiny_;
  tally<std::size_t> launches_;
  tally<std::size_t> copies_;
};

}  // namespace cdp::detail
