// The residual against the iteration, on a logarithmic axis.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "reference.hpp"
#include "support/output/svg.hpp"

namespace cg {

inline std::string plot(const solution& found) {
  constexpr int width = 640;
  constexpr int height = 400;
  constexpr double margin = 55;
  std::vector<double> powers;
  for (const double squared : found.squared_residuals) {
    const double relative = found.relative(squared);
    powers.push_back(std::isnan(relative) ? 20 : std::clamp(std::log10(relative), -20.0, 20.0));
  }
  const auto low = static_cast<int>(std::floor(*std::min_element(powers.begin(), powers.end())));
  const int high = std::max(
      low + 1, static_cast<int>(std::ceil(*std::max_element(powers.begin(), powers.end()))));
  const std::size_t last = std::max<std::size_t>(found.iterations(), 1);
  const auto across = [&](std::size_t iteration) {
    return margin +
           (width - 1.5 * margin) * static_cast<double>(iteration) / static_cast<double>(last);
  };
  const auto down = [&](double power) {
    return margin + (height - 2 * margin) * (high - power) / (high - low);
  };

  support::svg picture(width, height, "The residual of conjugate gradients");
  picture.label(width / 2.0, margin / 2, "Residual, relative to b");
  picture.label(width / 2.0, height - margin / 4, "Iteration");
  support::svg_path rules;
  for (int power = high; power >= low; power -= 1 + (high - low) / 16) {
    rules.move_to(across(0), down(power));
    rules.line_to(across(last), down(power));
    picture.label(margin / 2, down(power) + 4, "1e" + std::to_string(power));
  }
  for (std::size_t quarter = 0; quarter <= 4; ++quarter) {
    const std::size_t iteration = last * quarter / 4;
    picture.label(across(iteration), down(low) + 20, std::to_string(iteration));
  }
  picture.stroke(rules, "lightgray", 1);

  support::svg_path curve;
  curve.dot(across(0), down(powers[0]));
  const std::size_t stride = 1 + last / 4000;
  for (std::size_t i = found.iterations() % stride; i < powers.size(); i += stride) {
    curve.line_to(across(i), down(powers[i]));
  }
  picture.stroke(curve, "steelblue", 2);
  return picture.text();
}

}  // namespace cg
