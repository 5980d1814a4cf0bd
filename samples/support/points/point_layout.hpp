// Where a table of points starts, and which of its columns to read.
#pragma once

#include "support/points/points.hpp"
#include "support/text/text_rows.hpp"

namespace support {

struct point_layout {
  text_rows rows;  ///< The next row is the first of the data.
  char separator;
  std::size_t x;
  std::size_t y;
  std::vector<std::string> names;  ///< Of every column.
  bool has_header;
  std::vector<text_rows> above;  ///< What was passed over, but for comments and the header.
};

/// `start` is before the first row.
point_layout find_point_layout(const text_rows& start, const point_columns& wanted);

}  // namespace support
