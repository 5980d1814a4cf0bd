#pragma once

namespace cdp::detail {

/// Keeps the end of a long path, which holds the file's name.
template <unsigned Size>
__device__ void copy_path(char (&destination)[Size], const char* path) {
  unsigned length = 0;
#pragma unroll 1
  while (path[length] != '\0') ++length;
  const unsigned skipped = length < Size ? 0 : length - (Size - 1);
#pragma unroll 1
  for (unsigned i = skipped; i <= length; ++i) destination[i - skipped] = path[i];
}

}  // namespace cdp::detail
