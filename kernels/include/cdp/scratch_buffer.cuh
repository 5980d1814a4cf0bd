#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/program/kept_scratch.cuh>

namespace cdp {

/// Uninitialised workspace memory that a program holds until this goes out of scope; see
/// `team::scratch`. Move-only. A body captures its `data()`.
template <class T>
class scratch_buffer {
 public:
  __device__ scratch_buffer(scratch_buffer&& other) noexcept
      : pass_(other.pass_), data_(other.data_), size_(other.size_) {
    other.data_ = nullptr;
    other.size_ = 0;
  }

  /// Not deleted, so that the compiler says what to write.
  __device__ scratch_buffer(const scratch_buffer& other) : pass_(other.pass_) {
    static_assert(sizeof(T) == 0,
                  "cdpkit: a cdp::scratch_buffer cannot be copied or captured; keep its data() in "
                  "a pointer, and capture that.");
  }

  __device__ scratch_buffer& operator=(scratch_buffer&& other) noexcept {
    if (this == &other) return *this;
    release();
    data_ = other.data_;
    size_ = other.size_;
    other.data_ = nullptr;
    other.size_ = 0;
    return *this;
  }

  scratch_buffer& operator=(const scratch_buffer&) = delete;

  __device__ ~scratch_buffer() { release(); }

  /// Null if the workspace was full, which is a fault.
  [[nodiscard]] __device__ T* data() const& { return data_; }

  /// The memory of a temporary would be released before it could be used.
  [[nodiscard]] T* data() const&& = delete;

  /// In elements. It is 0 if the workspace was full.
  [[nodiscard]] __device__ std::size_t size() const { return size_; }

  /// For the program's own thread.
  [[nodiscard]] __device__ T& operator[](std::size_t i) const { return data_[i]; }

 private:
  friend class team;

  __device__ scratch_buffer(detail::program_pass* pass, std::size_t count,
                            const detail::origin& from)
      : pass_(pass),
        data_(detail::take_kept_scratch<T>(*pass, count, from)),
        size_(data_ == nullptr ? 0 : count) {}

  __device__ void release() {
    if (data_ != nullptr) detail::release_kept_scratch(*pass_, data_, size_ * sizeof(T));
  }

  detail::program_pass* pass_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace cdp
