#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace support {

struct alignas(16) point {
  double x;
  double y;

  friend __host__ __device__ bool operator==(point a, point b) { return a.x == b.x && a.y == b.y; }
  friend __host__ __device__ bool operator!=(point a, point b) { return !(a == b); }
  friend bool operator<(point a, point b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
};

constexpr std::uint64_t max_points = 0x7fffffff;

/// Each is a column's name, or its number from 1. One that is not given is found.
struct point_columns {
  std::optional<std::string> x;
  std::optional<std::string> y;
};

struct point_table {
  std::vector<point> points;
  std::string x_name;
  std::string y_name;
};

/// Reads two columns of a table. docs/samples.md has the rules. Throws bad_input with the line and
/// the cause.
point_table read_points(const std::string& path, const point_columns& wanted = {});

/// The same for text in memory. `name` is for messages.
point_table parse_points(const std::string& name, std::string_view text,
                         const point_columns& wanted = {});

/// In 64 Gaussian clusters, which centre in the unit square. Always the same for the same count.
std::vector<point> clustered_points(std::size_t count);

}  // namespace support
