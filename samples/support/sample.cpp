#include "support/sample.hpp"

#include <CLI/CLI.hpp>
#include <cdp/memory.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

#include "support/bad_input.hpp"
#include "support/text_rows.hpp"

namespace support {

struct sample::state {
  CLI::App app;
  nlohmann::ordered_json result = nlohmann::ordered_json::object();
  bool json = false;
  bool reference = false;
  int device = 0;

  void print_text() const {
    for (const auto& [key, value] : result.items()) {
      const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
      std::cout << key << (text.find('\n') == std::string::npos ? ": " : ":\n") << text << '\n';
    }
  }

  void print(bool verified) {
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

  [[nodiscard]] int complain(exit_status status, const std::string& message) const {
    std::cerr << app.get_name() << ": " << message << '\n';
    return status;
  }
};

sample::sample(const std::string& name, const std::string& description)
    : state_(std::make_unique<state>()) {
  CLI::App& app = state_->app;
  app.name(name)->description(description);
  app.footer(
      "Exit status: 0 verified, 1 wrong result or fault, 2 bad usage or input, 77 no usable GPU.");
  app.add_flag("--json", state_->json, "Print one JSON object");
  app.add_flag("--reference", state_->reference, "Run the host computation alone");
  app.add_option("--device", state_->device, "The GPU to use")
      ->type_name("N")
      ->check(CLI::Range(0, 1023));
}

sample::~sample() = default;

void sample::option(const std::string& name, std::optional<std::string>& value,
                    const std::string& help) {
  state_->app.add_option_function<std::string>(
      name, [&value](const std::string& text) { value = text; }, help);
}

void sample::option(const std::string& name, std::optional<std::uint64_t>& value,
                    std::uint64_t least, std::uint64_t most, const std::string& help) {
  // Parsed as in a file: CLI11 would read an id such as 010 as octal.
  const auto assign = [=, &value](const std::string& text) {
    value = parse_count(text);
    if (!value || *value < least || *value > most) {
      throw CLI::ValidationError(name, "expected a whole number from " + std::to_string(least) +
                                           " to " + std::to_string(most) + ", not " +
                                           quoted_field(text));
    }
  };
  state_->app.add_option_function<std::string>(name, assign, help)->type_name("N");
}

void sample::report(const std::string& key, std::uint64_t value) { state_->result[key] = value; }

void sample::report(const std::string& key, const std::string& value) {
  state_->result[key] = value;
}

int sample::main(int argc, char** argv, const std::function<void()>& on_host,
                 const std::function<bool()>& on_gpu) {
  try {
    state_->app.parse(argc, argv);
    on_host();
    if (state_->reference) {
      state_->print(false);
      return exit_verified;
    }
    if (const auto reason = cdp::why_no_gpu(state_->device)) {
      return state_->complain(exit_no_gpu,
                              *reason + " Use --reference to run the host computation alone.");
    }
    cdp::check(cudaSetDevice(state_->device));
    const bool verified = on_gpu();
    state_->print(verified);
    return verified ? exit_verified : exit_wrong;
  } catch (const CLI::ParseError& error) {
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
