#pragma once

#include <string>
#include <vector>

namespace support {

/// Lines and dots, in pixels from the top left.
class svg_path {
 public:
  void move_to(double x, double y) { add('M', x, y); }
  void line_to(double x, double y) { add('L', x, y); }

  /// As wide as the path's stroke.
  void dot(double x, double y);

  /// Several, because XML readers limit the length of an attribute.
  [[nodiscard]] const std::vector<std::string>& pieces() const { return pieces_; }

 private:
  void add(char command, double x, double y);

  std::vector<std::string> pieces_;
};

class svg {
 public:
  /// `title` may be any bytes: it stays text.
  svg(int width, int height, const std::string& title);

  void stroke(const svg_path& path, const char* colour, double width);

  /// Centred on `x`, with its base line at `y`.
  void label(double x, double y, const std::string& text);

  [[nodiscard]] std::string text() const { return text_ + "</svg>\n"; }

 private:
  std::string text_;
};

}  // namespace support
