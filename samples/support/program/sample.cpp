#include "support/program/sample.hpp"

#include <CLI/CLI.hpp>
#include <cdp/executor_options.hpp>
#include <cdp/memory.hpp>
#include <cdp/trace/chrome.hpp>
#include <cdp/trace/summary.hpp>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/output/output_file.hpp"
#include "support/text/bad_input.hpp"
#include "support/text/fields.hpp"

namespace support {
namespace {

template <class Number>
std::string text_of(Number value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

/// Parsed as in a file: CLI11 would read an id such as 010 as octal.
template <class Value, class Number>
CLI::Option* add_number(CLI::App& app, const std::string& name, Value& value, Number least,
                        Number most, const std::string& help) {
  constexpr bool whole = std::is_integral_v<Number>;
  const auto assign = [=, &value](const std::string& text) {
    std::optional<Number> found;
    if constexpr (whole) {
      found = parse_count(text);
    } else {
      found = parse_real(text);
    }
    const bool is_in_range = found && *found >= least && *found <= most;
    if (!is_in_range) {
      throw CLI::ValidationError(name, std::string("expected a ") + (whole ? "whole " : "") +
                                           "number from " + text_of(least) + " to " +
                                           text_of(most) + ", not " + quoted_field(text));
    }
    const Number number = *found;
    value = number;
  };
  return app.add_option_function<std::string>(name, assign, help)->type_name(whole ? "N" : "X");
}

}  // namespace

struct sample::state {
  CLI::App app;
  nlohmann::ordered_json result = nlohmann::ordered_json::object();
  bool json = false;
  bool reference = false;
  bool strict = false;
  int device = 0;
  std::string shortfall;
  std::string picture_path;
  bool is_optional = false;
  std::string picture_noun = "picture";
  std::function<std::string()> draw;
  std::optional<std::string> trace_path;
  std::uint64_t trace_events = cdp::executor_options{}.trace_events;
  std::optional<cdp::trace> trace;
  std::optional<int> rank;
  int local_rank = 0;
  support::progress progress;

  [[nodiscard]] bool leads() const { return rank.value_or(0) == 0; }

  /// Before the work, so that a long run is not wasted.
  void settle_outputs() {
    if (draw && is_optional && app.count("--output") == 0) draw = nullptr;
    if (draw) check_output_path(picture_path);
    if (!trace_path) return;
    check_output_path(*trace_path);
    if (!leads()) {
      trace_path = path_with_suffix(*trace_path, ".rank" + std::to_string(rank.value_or(0)));
    }
    if (draw && is_same_file(*trace_path, picture_path)) {
      throw bad_input("the trace and the " + picture_noun + " would both be " + picture_path +
                      ". Give --trace another name.");
    }
  }

  void settle_device() {
    int count = 0;
    if (app.count("--device") == 0 && local_rank != 0 &&
        cudaGetDeviceCount(&count) == cudaSuccess) {
      device = local_rank % std::max(count, 1);
    }
  }

  /// Returns its summary. A sample that starts no run has an empty one.
  std::string write_trace() {
    const cdp::trace recorded = std::exchange(trace, std::nullopt).value_or(cdp::trace{});
    write_file(trace_path.value_or(""), cdp::to_chrome_json(recorded));
    std::string summary = cdp::to_summary(recorded);
    summary.pop_back();
    return summary;
  }

  /// The trace shows what led to a fault, so it is written then too.
  bool check_on_gpu(const std::function<bool()>& on_gpu) {
    bool verified = false;
    try {
      verified = on_gpu();
    } catch (const cdp::error& fault) {
      if (!trace) throw;
      throw std::runtime_error(fault.what() + ("\n" + write_trace()));
    }
    if (trace_path) {
      result["trace"] = *trace_path;
      result["trace_summary"] = write_trace();
    }
    return verified;
  }

  void print_text() const {
    for (const auto& [key, value] : result.items()) {
      const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
      std::cout << key << (text.find('\n') == std::string::npos ? ": " : ":\n") << text << '\n';
    }
  }

  void write_picture() {
    if (!draw) return;
    progress.start(is_optional ? "writing" : "drawing");
    const std::string bytes = draw();
    progress.stop();
    write_file(picture_path, bytes);
    result["output"] = picture_path;
  }

  void print(bool verified) {
    progress.stop();
    if (!leads()) return;
    if (json) {
      result["ran_on"] = reference ? "host reference" : cdp::device_name(device);
      result["verified"] = verified;
      // A file's name need not be valid UTF-8.
      std::cout << result.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
      return;
    }
    print_text();
    if (reference) {
      std::cout << "This is the host reference alone: nothing ran on a GPU.\n";
    } else {
      std::cout << (verified ? "Verified" : "WRONG") << " against the host, on "
                << cdp::device_name(device) << ".\n";
    }
  }

  [[nodiscard]] int complain(exit_status status, const std::string& message) {
    progress.stop();
    // In one piece, since other ranks may be writing too.
    std::cerr << app.get_name() + (rank ? " (rank " + std::to_string(*rank) + ")" : "") + ": " +
                     message + '\n';
    return status;
  }

  [[nodiscard]] int status_if_right() {
    return shortfall.empty() ? exit_verified : complain(exit_wrong, shortfall);
  }
};

sample::sample(const std::string& name, const std::string& description)
    : state_(std::make_unique<state>()) {
  CLI::App& app = state_->app;
  app.name(name)->description(description);
  app.footer(
      "Exit status: 0 verified, 1 wrong result or fault, 2 bad usage or input, 77 no usable GPU.");
  app.add_flag("--json", state_->json, "Print one JSON object");
  CLI::Option* reference =
      app.add_flag("--reference", state_->reference, "Run the host computation alone");
  app.add_flag("--strict", state_->strict, "Run any executor in strict mode");
  app.add_option("--device", state_->device, "The GPU to use")
      ->type_name("N")
      ->check(CLI::Range(0, 1023));
  option("--trace", state_->trace_path, "Write a trace for Perfetto, and print its summary");
  CLI::Option* trace = app.get_option("--trace")->type_name("FILE")->excludes(reference);
  option("--trace-events", state_->trace_events, 1, 1U << 28, "Room in the trace");
  app.get_option("--trace-events")->needs(trace);
}

sample::~sample() = default;

void sample::option(const std::string& name, std::optional<std::string>& value,
                    const std::string& help) {
  state_->app.add_option_function<std::string>(
      name, [&value](const std::string& text) { value = text; }, help);
}

void sample::option(const std::string& name, std::optional<std::uint64_t>& value,
                    std::uint64_t least, std::uint64_t most, const std::string& help) {
  add_number(state_->app, name, value, least, most, help);
}

void sample::option(const std::string& name, std::uint64_t& value, std::uint64_t least,
                    std::uint64_t most, const std::string& help) {
  add_number(state_->app, name, value, least, most, help)->default_str(text_of(value));
}

void sample::option(const std::string& name, double& value, double least, double most,
                    const std::string& help) {
  add_number(state_->app, name, value, least, most, help)->default_str(text_of(value));
}

void sample::choice(const std::string& name, std::string& value,
                    const std::vector<std::string>& words, const std::string& help) {
  state_->app.add_option(name, value, help)->check(CLI::IsMember(words))->capture_default_str();
}

void sample::flag(const std::string& name, bool& value, const std::string& help) {
  state_->app.add_flag(name, value, help);
}

void sample::picture(const std::string& default_path, const std::function<std::string()>& draw) {
  state_->picture_path = default_path;
  state_->draw = draw;
  state_->app
      .add_option("-o,--output", state_->picture_path, "The " + state_->picture_noun + " to write")
      ->type_name("FILE")
      ->capture_default_str();
}

void sample::optional_output(const std::string& noun, const std::function<std::string()>& write) {
  state_->picture_noun = noun;
  state_->is_optional = true;
  picture("", write);
}

void sample::protect(const std::string& input) const {
  if (state_->draw && is_same_file(input, state_->picture_path)) {
    throw bad_input("the " + state_->picture_noun + " would replace the input, " + input +
                    ". Give --output another name.");
  }
  if (const auto& trace = state_->trace_path; trace && is_same_file(input, *trace)) {
    throw bad_input("the trace would replace the input, " + input + ". Give --trace another name.");
  }
}

bool sample::strict() const { return state_->strict; }

bool sample::traces() const { return state_->trace_path.has_value(); }

std::uint64_t sample::trace_events() const { return state_->trace_events; }

void sample::keep_trace(cdp::trace recorded) { state_->trace = std::move(recorded); }

void sample::be_rank(int rank, int local_rank) {
  state_->rank = rank;
  state_->local_rank = local_rank;
}

progress& sample::progress() { return state_->progress; }

void sample::report(const std::string& key, std::uint64_t value) { state_->result[key] = value; }

void sample::report(const std::string& key, const std::string& value) {
  state_->result[key] = value;
}

void sample::report_real(const std::string& key, double value) {
  if (value >= 0 && value < 0x1p53 && value == std::floor(value)) {
    report(key, static_cast<std::uint64_t>(value));
  } else {
    state_->result[key] = value;
  }
}

void sample::report_truth(const std::string& key, bool value) { state_->result[key] = value; }

void sample::fall_short(const std::string& cause) { state_->shortfall = cause; }

int sample::main(int argc, char** argv, const std::function<void()>& on_host,
                 const std::function<bool()>& on_gpu) {
  try {
    state_->app.parse(argc, argv);
    state_->settle_outputs();
    state_->progress.start("computing on the host");
    on_host();
    if (state_->reference) {
      state_->write_picture();
      state_->print(false);
      return state_->status_if_right();
    }
    state_->settle_device();
    if (const auto reason = cdp::why_no_gpu(state_->device)) {
      return state_->complain(exit_no_gpu,
                              *reason + " Use --reference to run the host computation alone.");
    }
    cdp::check(cudaSetDevice(state_->device));
    state_->progress.start("running on the GPU, and checking");
    const bool verified = state_->check_on_gpu(on_gpu);
    if (verified) state_->write_picture();
    state_->print(verified);
    return verified ? state_->status_if_right() : exit_wrong;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0 && !state_->leads()) return exit_verified;
    return state_->app.exit(error) == 0 ? exit_verified : exit_bad_input;
  } catch (const bad_input& error) {
    return state_->complain(exit_bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return state_->complain(exit_wrong, "out of memory. Use a smaller input.");
  } catch (const std::exception& error) {
    return state_->complain(exit_wrong, error.what());
  }
}

}  // namespace support
