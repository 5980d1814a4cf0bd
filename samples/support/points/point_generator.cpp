#include <cmath>

#include "support/parallel.hpp"
#include "support/points/points.hpp"
#include "support/random.hpp"

namespace support {

std::vector<point> clustered_points(std::size_t count) {
  constexpr std::uint64_t clusters = 64;
  std::vector<point> points(count);
  parallel_for(count, [&](std::size_t i) {
    const std::uint64_t cluster = random_bits(1, i) % clusters;
    const double deviation = 0.005 + 0.025 * random_unit(2, cluster);
    const double radius = deviation * std::sqrt(-2 * std::log(1 - random_unit(3, i)));
    const double angle = 2 * std::acos(-1.0) * random_unit(4, i);
    points[i] = {random_unit(5, cluster) + radius * std::cos(angle),
                 random_unit(6, cluster) + radius * std::sin(angle)};
  });
  return points;
}

}  // namespace support
