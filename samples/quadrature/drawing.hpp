// The function, and below it how often each part of it was halved.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "interval.hpp"
#include "support/output/svg.hpp"

namespace quadrature {

inline std::string draw(const integrand& f, const std::vector<unsigned>& depths) {
  constexpr double margin = 40;
  constexpr double panel = 180;
  constexpr unsigned steps = 5 * picture_columns;
  constexpr int width = picture_columns + 2 * static_cast<int>(margin);
  support::svg picture(width, static_cast<int>(2 * panel + 3 * margin), "Adaptive integration");

  std::vector<double> values;
  for (unsigned i = 0; i <= steps; ++i) values.push_back(f(f.end() * i / steps));
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  support::svg_path curve;
  for (unsigned i = 0; i <= steps; ++i) {
    const double x = margin + double{picture_columns} * i / steps;
    const double y = margin + panel * (*high - values[i]) / (*high - *low);
    i == 0 ? curve.move_to(x, y) : curve.line_to(x, y);
  }
  picture.stroke(curve, "steelblue", 1.5);
  picture.label(width / 2.0, margin * 0.6, "The function");

  const auto [least, most] = std::minmax_element(depths.begin(), depths.end());
  const double top = panel + 2 * margin;
  support::svg_path bars;
  for (unsigned i = 0; i < picture_columns; ++i) {
    bars.move_to(margin + i + 0.5, top);
    bars.line_to(margin + i + 0.5, top + panel * (depths[i] - *least + 1) / (*most - *least + 1));
  }
  picture.stroke(bars, "#d9480f", 1);
  picture.label(width / 2.0, top - margin * 0.3,
                "Halvings, from " + std::to_string(*least) + " to " + std::to_string(*most));
  return picture.text();
}

}  // namespace quadrature
