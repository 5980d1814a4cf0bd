#include <map>

#include "drawing.hpp"
#include "quadrature.cuh"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"

namespace {

using namespace quadrature;

area integrate_on_host(const integrand& f, const interval& at, std::vector<unsigned>& depths) {
  const halves parts = at.halved(f);
  if (!parts.are_accurate) {
    return integrate_on_host(f, parts.left, depths) + integrate_on_host(f, parts.right, depths);
  }
  for (unsigned i = at.first_column(f); i <= at.last_column(f); ++i) {
    depths[i] = std::max(depths[i], at.depth);
  }
  return {parts.value, 1};
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-quadrature", "Integrates a function adaptively, by recurse.");
  const std::map<std::string, function> functions{
      {"peaks", function::peaks}, {"root", function::root}, {"chirp", function::chirp}};
  std::string name = "peaks";
  double tolerance = 1e-12;
  sample.choice("--function", name, {"peaks", "root", "chirp"}, "What to integrate");
  sample.option("--tolerance", tolerance, 1e-12, 1e-5, "The error to allow");

  integrand f{};
  std::vector<unsigned> depths(picture_columns);
  sample.picture("quadrature.svg", [&] { return draw(f, depths); });
  const auto is_accurate = [&](const area& found) {
    const double error = std::abs(found.value - f.exact_integral());
    sample.report("function", name);
    sample.report_real("integral", found.value);
    sample.report_real("error", error);
    sample.report("intervals", found.intervals);
    sample.report("depth", *std::max_element(depths.begin(), depths.end()));
    return error <= tolerance;
  };
  const auto on_host = [&] {
    f = {functions.at(name)};
    const bool is_close = is_accurate(integrate_on_host(f, whole_interval(f, tolerance), depths));
    sample.fall_short(is_close ? "" : "the error is over the tolerance. Give a smaller one.");
  };
  const auto on_gpu = [&] {
    cdp::device_buffer<unsigned> found_depths =
        support::to_device(std::vector<unsigned>(picture_columns));
    cdp::device_buffer<area> total(1);
    support::run(sample, [&](cdp::executor& gpu) {
      start(gpu, {f, found_depths.data()}, tolerance, total.data());
    });
    depths = support::to_host(found_depths);
    return is_accurate(support::to_host(total)[0]);
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
