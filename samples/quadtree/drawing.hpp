// A tree as SVG. Detail below a pixel is left out, which bounds the file's size.
#pragma once

#include <algorithm>
#include <string>

#include "support/output/svg.hpp"
#include "tree.hpp"

namespace quadtree {

class drawing {
 public:
  explicit drawing(const host_tree& tree) : tree_(&tree) {
    lines_.move_to(0, 0);
    for (const point corner : {point{side, 0}, point{side, side}, point{0, side}, point{0, 0}}) {
      lines_.line_to(corner.x, corner.y);
    }
    add_crosses(0, {{side / 2.0, side / 2.0}, side / 2.0});

    std::vector<bool> is_drawn(std::size_t{side} * side);
    const auto pixel = [&](double offset) {
      return std::clamp((offset / tree.area.half_side + 1) * side / 2, 0.0, side - 0.01);
    };
    for (const point p : tree.points) {
      const double x = pixel(p.x - tree.area.centre.x);
      const double y = pixel(tree.area.centre.y - p.y);
      auto drawn = is_drawn[static_cast<std::size_t>(y) * side + static_cast<std::size_t>(x)];
      if (!drawn) dots_.dot(x, y);
      drawn = true;
    }
  }

  [[nodiscard]] std::string text(const std::string& title) const {
    support::svg picture(side, side, title);
    picture.stroke(dots_, "#d9480f", tree_->points.size() < 20000 ? 3 : 1.2);
    picture.stroke(lines_, "#1c4e80", 0.6);
    return picture.text();
  }

 private:
  static constexpr int side = 1024;

  /// `area` is in pixels, with y upwards.
  void add_crosses(std::size_t index, const cell& area) {
    const std::size_t children = tree_->nodes[index].children;
    if (children == 0 || area.half_side < 2) return;
    const double x = area.centre.x;
    const double y = side - area.centre.y;
    lines_.move_to(x - area.half_side, y);
    lines_.line_to(x + area.half_side, y);
    lines_.move_to(x, y - area.half_side);
    lines_.line_to(x, y + area.half_side);
    for (unsigned i = 0; i < 4; ++i) add_crosses(children + i, area.quadrant(i));
  }

  const host_tree* tree_;
  support::svg_path lines_;
  support::svg_path dots_;
};

}  // namespace quadtree
