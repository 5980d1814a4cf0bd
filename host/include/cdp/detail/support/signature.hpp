// A kernel's name and the types of its parameters, read from its symbol.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace cdp::detail {

struct signature {
  std::string name;
  std::vector<std::string> types;  // None for an extern "C" kernel.
  bool is_program = false;
};

inline std::string demangled(const char* symbol) {
#if __has_include(<cxxabi.h>)
  // It would take a name such as "f" for a type.
  if (std::string_view(symbol).rfind("_Z", 0) != 0) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  if (text != nullptr) return text.get();
#endif
  return symbol;
}

/// The parts between the commas that are in no brackets.
inline std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> parts(list.empty() ? 0 : 1);
  int depth = 0;
  for (const char letter : list) {
    if (letter == '(' || letter == '<') ++depth;
    if (letter == ')' || letter == '>') --depth;
    if (letter == ',' && depth == 0) {
      parts.emplace_back();
    } else if (letter != ' ' || !parts.back().empty()) {
      parts.back() += letter;
    }
  }
  return parts;
}

inline bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (text.substr(0, prefix.size()) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Of "void name(types)", where both the result and the types may be missing.
inline signature parse_function(std::string_view text) {
  drop_prefix(text, "void ");
  signature found;
  std::size_t end = text.size();
  if (!text.empty() && text.back() == ')') {
    for (int depth = 0; end != 0 && (end == text.size() || depth != 0);) {
      --end;
      depth += text[end] == ')' ? 1 : text[end] == '(' ? -1 : 0;
    }
    found.types = split_list(text.substr(end + 1, text.size() - end - 2));
  }
  text = text.substr(0, end);
  drop_prefix(text, "(anonymous namespace)::");
  found.name = text;
  return found;
}

/// A program's kernel has the name of its function.
inline signature signature_of(const char* symbol) {
  signature found = parse_function(demangled(symbol));
  std::string_view rest = found.name;
  if (!drop_prefix(rest, "cdp::detail::run_function<&")) return found;
  std::string function = split_list(rest.substr(0, rest.size() - 1)).front();
  if (function.front() == '(' && function.back() == ')') {
    function = function.substr(1, function.size() - 2);
  }
  return {parse_function(function).name, found.types, true};
}

}  // namespace cdp::detail
