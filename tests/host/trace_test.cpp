// From records to a trace, and from that to its JSON and its summary. None of it needs a GPU.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cdp/detail/trace/trace_decoder.hpp>
#include <cdp/trace/chrome.hpp>
#include <cdp/trace/summary.hpp>
#include <nlohmann/json.hpp>

namespace {

using Catch::Matchers::ContainsSubstring;
using cdp::detail::traced_kind;
using cdp::detail::verb;
using u64 = unsigned long long;

constexpr u64 microsecond = 1000;

/// Writes records as the device does, on a clock that does not start at 0.
class recorder {
 public:
  recorder() { root(); }

  void root() {
    wave_ = 0;
    child(traced_kind::root, verb::run, "root", 1, 10);
  }

  /// Starts a wave, `gap` microseconds after the last.
  void wave(bool joins = false, unsigned base = 0) {
    now_ = end_;
    cdp::detail::trace_record pass{};
    pass.kind = traced_kind::scheduler;
    pass.start = now_;
    pass.end = now_ + 5 * microsecond;
    decoder_.add(pass);
    now_ += gap * microsecond;
    ++wave_;
    joins_ = joins;
    base_ = base;
  }

  void child(traced_kind kind, verb called, const std::string& type, u64 items, u64 microseconds) {
    const auto [name, is_new] =
        lines_.try_emplace("f() [with T = " + type + "]", lines_.size() + 1);
    end_ = std::max(end_, now_ + microseconds * microsecond);
    decoder_.add({now_, now_ + microseconds * microsecond, items, wave_, file, name->first.c_str(),
                  name->second, 1, base_, called, kind, joins_});
  }

  cdp::trace finish(u64 dropped = 0) { return std::move(decoder_).finish(dropped); }

  const char* file = "src/a.cu";
  u64 gap = 20;

 private:
  cdp::detail::trace_decoder decoder_;
  std::map<std::string, int> lines_;
  u64 now_ = 1'700'000'000'000'000'000;
  u64 end_ = 0;
  u64 wave_ = 0;
  unsigned base_ = 0;
  bool joins_ = false;
};

/// Two children that overlap for 40 microseconds, and then a copy.
cdp::trace small_trace(u64 dropped = 0, const char* file = "src/a.cu") {
  recorder run;
  run.file = file;
  run.wave(false, 1);
  run.child(traced_kind::wide, verb::spawn, "long_one", 50000, 100);
  run.child(traced_kind::blocks, verb::spawn_blocks, "short_one", 7, 40);
  run.wave(true, 0);
  run.child(traced_kind::kernel_copy, verb::stage, "copy", 4096, 50);
  return run.finish(dropped);
}

template <class Wave>
std::string summary_of(int waves, const Wave& fill) {
  recorder run;
  for (int i = 0; i < waves; ++i) {
    run.wave(true);
    fill(run, i);
  }
  return to_summary(run.finish());
}

std::vector<nlohmann::json> slices(const nlohmann::json& file, const std::string& category) {
  std::vector<nlohmann::json> found;
  for (const nlohmann::json& event : file.at("traceEvents")) {
    if (event.value("cat", "") == category) found.push_back(event);
  }
  return found;
}

}  // namespace

TEST_CASE("a body's type is read from each compiler's signature") {
  using cdp::detail::type_in_signature;
  CHECK(type_in_signature("f() [with T = ns::body<int [3]>]") == "ns::body<int [3]>");
  CHECK(type_in_signature("f() [with T = <unnamed>::a<<unnamed>::b>]") == "a<b>");
  CHECK(type_in_signature("f() [with T = {anonymous}::a]") == "a");
  CHECK(type_in_signature("f() [with T = _GLOBAL__N__1f_4_a_cu::a]") == "a");
  CHECK(type_in_signature("f() [with T = lambda [](int)->void]") == "lambda");
  CHECK(type_in_signature("f() [with T = __nv_dl_wrapper_t<tag>]") == "lambda");
  CHECK(type_in_signature(cdp::detail::signature_naming<recorder>()) == "recorder");
  CHECK(type_in_signature("").empty());
}

TEST_CASE("a child with no end of its own ends as the next scheduler or wave starts") {
  cdp::detail::trace_decoder decoder;
  const auto add = [&](traced_kind kind, u64 wave, u64 start, u64 end) {
    decoder.add({start, end, 0, wave, "a.cu", nullptr, 1, 1, 0, verb::then, kind, false});
  };
  add(traced_kind::root, 0, 100, 0);
  add(traced_kind::scheduler, 0, 110, 150);
  add(traced_kind::blocks, 1, 120, 0);
  add(traced_kind::blocks, 2, 170, 0);
  add(traced_kind::scheduler, 0, 200, 210);
  std::vector<u64> ends;
  for (const cdp::trace_wave& wave : std::move(decoder).finish(0).waves) {
    ends.push_back(wave.end_ns);
  }
  CHECK(ends == std::vector<u64>{10, 70, 100});
}

TEST_CASE("the summary shares out all of a run's time") {
  CHECK(to_summary(small_trace()) ==
        "1 run, 0.200 ms: 2 waves (0 resident), 3 launches, 50007 items, 1 copy\n"
        "        ms      %  children         items  call (engine) body\n"
        "     0.080   40.0         1         50000  spawn at a.cu:2 (wide) long_one\n"
        "     0.050   25.0         1        4096 B  stage at a.cu:4 (kernel_copy)\n"
        "     0.020   10.0         1             7  spawn_blocks at a.cu:3 (blocks) short_one\n"
        "     0.010    5.0         1             1  run at a.cu:1 (root) root\n"
        "     0.040   20.0                          scheduling and launching\n");
}

TEST_CASE("the JSON has each wave and child, and no two overlap on a track") {
  const auto file = nlohmann::json::parse(to_chrome_json(small_trace()));
  CHECK(file.at("otherData").at("dropped") == 0);
  CHECK(slices(file, "wave").size() == 3);
  CHECK(slices(file, "scheduler").size() == 2);
  const auto children = slices(file, "child");
  REQUIRE(children.size() == 4);
  CHECK(children[1].at("ph") == "X");
  CHECK(children[1].at("ts") == 30.0);
  CHECK(children[1].at("dur") == 100.0);
  CHECK(children[1].at("args") == nlohmann::json::parse(R"({
    "run": 0, "wave": 1, "depth": 1, "verb": "spawn", "file": "src/a.cu", "line": 2,
    "body": "long_one", "engine": "wide", "launches": 1, "calls": 1, "items": 50000, "bytes": 0})"));
  CHECK(children[2].at("tid") != children[1].at("tid"));
  CHECK(children[3].at("tid") == children[1].at("tid"));
  CHECK(children[3].at("args").at("depth") == 0);
  CHECK(children[3].at("args").at("bytes") == 4096);
}

TEST_CASE("the JSON is valid whatever a path holds") {
  const char* path = "C:\\caf\xc3\xa9 \"new\"\t\x01.cu";
  const auto file = nlohmann::json::parse(to_chrome_json(small_trace(0, path)));
  CHECK(slices(file, "child").back().at("args").at("file") == path);
  CHECK(nlohmann::json::accept(to_chrome_json(small_trace(0, "caf\xe9\xc3"))));
}

TEST_CASE("both forms say how much was dropped") {
  const cdp::trace trace = small_trace(94);
  const auto words = ContainsSubstring("the last 94 of 100 events were dropped");
  CHECK_THAT(to_summary(trace), words);
  CHECK_THAT(to_chrome_json(trace), words);
  CHECK(nlohmann::json::parse(to_chrome_json(trace)).at("otherData").at("dropped") == 94);
}

TEST_CASE("an empty trace has both forms") {
  CHECK(to_summary(cdp::trace{}) ==
        "0 runs, 0.000 ms: 0 waves (0 resident), 0 launches, 0 items, 0 copies\n");
  CHECK(slices(nlohmann::json::parse(to_chrome_json(cdp::trace{})), "wave").empty());
}

TEST_CASE("the summary points out many tiny waves") {
  const auto lasting = [](u64 microseconds) {
    return [=](recorder& run, int /*wave*/) {
      run.child(traced_kind::wide, verb::then, "a", 20000, microseconds);
    };
  };
  CHECK_THAT(summary_of(100, lasting(4)), ContainsSubstring("Many tiny waves: 100 waves") &&
                                              ContainsSubstring("from then at a.cu:2."));
  CHECK_THAT(summary_of(10, lasting(4)), !ContainsSubstring("Many"));
  CHECK_THAT(summary_of(100, lasting(400)), !ContainsSubstring("Many"));
}

TEST_CASE("a wave is tiny beside what this trace shows one to cost") {
  const auto with_gap = [](u64 gap) {
    return summary_of(100, [=](recorder& run, int /*wave*/) {
      run.gap = gap;
      run.child(traced_kind::wide, verb::then, "a", 20000, 15);
    });
  };
  CHECK_THAT(with_gap(6), !ContainsSubstring("Many"));
  CHECK_THAT(with_gap(60), ContainsSubstring("100 waves did less work than the 60 us"));
}

TEST_CASE("the summary points out mixed body types, where one type would be resident") {
  const auto alternating = [](u64 items) {
    return [=](recorder& run, int wave) {
      run.child(traced_kind::wide, verb::then, wave % 2 == 0 ? "a" : "b", items, 40);
    };
  };
  CHECK_THAT(summary_of(100, alternating(10)),
             ContainsSubstring("Mixed body types: 99 narrow waves") &&
                 ContainsSubstring("between then at a.cu:2 and then at a.cu:3"));
  CHECK_THAT(summary_of(100, alternating(100000)), !ContainsSubstring("Mixed"));
}

TEST_CASE("the summary points out launches and runtime copies in bulk") {
  const auto many = [](traced_kind kind, verb called, int count) {
    return summary_of(1, [=](recorder& run, int /*wave*/) {
      for (int i = 0; i < count; ++i) run.child(kind, called, "", 1, 40);
    });
  };
  CHECK_THAT(many(traced_kind::launch, verb::launch, 300),
             ContainsSubstring("Raw launches in bulk: 300 calls"));
  CHECK_THAT(many(traced_kind::runtime_copy, verb::stage, 300),
             ContainsSubstring("Runtime copies in bulk: 300 copies"));
  CHECK_THAT(many(traced_kind::launch, verb::launch, 30), !ContainsSubstring("in bulk"));
}
