#pragma once

#include <sys/mman.h>

#include <catch2/catch_test_macros.hpp>
#include <cstddef>

/// Address space that takes no RAM until it is touched.
class mapping {
 public:
  explicit mapping(std::size_t bytes, int sharing = MAP_PRIVATE)
      : start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE,
                    -1, 0)),
        bytes_(bytes) {
    REQUIRE(start_ != MAP_FAILED);
  }
  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;
  ~mapping() { munmap(start_, bytes_); }

  [[nodiscard]] unsigned char* data() const { return static_cast<unsigned char*>(start_); }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  void protect(std::size_t from, int access) const {
    REQUIRE(mprotect(data() + from, bytes_ - from, access) == 0);
  }

 private:
  void* start_;
  std::size_t bytes_;
};
