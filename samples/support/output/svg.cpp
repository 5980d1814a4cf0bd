#include "support/output/svg.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string_view>

namespace support {
namespace {

/// To a tenth, which is finer than the eye.
std::string number(double value) {
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), std::round(value * 10) / 10).ptr};
}

std::string as_valid_utf8(const std::string& bytes) {
  using nlohmann::json;
  return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string escaped(const std::string& bytes) {
  std::string text;
  for (const char letter : as_valid_utf8(bytes)) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '<' || letter == '>' || letter == '&') {
      text += "&#" + std::to_string(code) + ";";
    } else {
      text += code < ' ' ? '?' : letter;
    }
  }
  // XML has no way to write U+FFFE and U+FFFF.
  for (const std::string_view barred : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = 0; (at = text.find(barred, at)) != std::string::npos;) {
      text.replace(at, barred.size(), "?");
    }
  }
  return text;
}

}  // namespace

void svg_path::dot(double x, double y) {
  move_to(x, y);
  pieces_.back() += "h0";
}

void svg_path::add(char command, double x, double y) {
  constexpr std::size_t piece_length = 1 << 16;
  if (pieces_.empty() || (command == 'M' && pieces_.back().size() > piece_length)) {
    pieces_.emplace_back();
  }
  pieces_.back() += command + number(x) + ' ' + number(y);
}

svg::svg(int width, int height, const std::string& title) {
  const std::string across = std::to_string(width);
  const std::string down = std::to_string(height);
  text_ = R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + across + R"(" height=")" + down +
          R"(" viewBox="0 0 )" + across + " " + down + "\">\n<title>" + escaped(title) +
          "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
}

void svg::stroke(const svg_path& path, const char* colour, double width) {
  text_ += R"(<g fill="none" stroke-linecap="round" stroke=")" + std::string(colour) +
           R"(" stroke-width=")" + number(width) + "\">\n";
  for (const std::string& piece : path.pieces()) text_ += "<path d=\"" + piece + "\"/>\n";
  text_ += "</g>\n";
}

void svg::label(double x, double y, const std::string& text) {
  text_ += R"(<text font-family="sans-serif" font-size="13" text-anchor="middle" x=")" + number(x) +
           R"(" y=")" + number(y) + "\">" + escaped(text) + "</text>\n";
}

}  // namespace support
