#include "support/output/png.hpp"

#include <miniz.h>

#include <memory>
#include <new>

namespace support {

std::string encode_png(const std::vector<colour>& pixels, int width, int height) {
  constexpr unsigned level = 3;
  std::size_t size = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(
      tdefl_write_image_to_png_file_in_memory_ex(pixels.data(), width, height, sizeof(colour),
                                                 &size, level, MZ_FALSE),
      mz_free);
  if (!bytes) throw std::bad_alloc();
  return {static_cast<const char*>(bytes.get()), size};
}

}  // namespace support
