// A word of pinned memory that the device, or another thread, reads or writes at the same time.
#pragma once

// The device's pass compiles no host function, and this header is slow to parse.
#if !defined(__CUDA_ARCH__)
#include <cuda/std/atomic>
#endif

namespace cdp::detail {

class shared_word {
 public:
  explicit shared_word(unsigned& word) : word_(&word) {}

  [[nodiscard]] unsigned load() const noexcept;
  void store(unsigned value) const noexcept;
  void set_bits(unsigned bits) const noexcept;
  void clear_bits(unsigned bits) const noexcept;
  void add(unsigned amount) const noexcept;
  void subtract(unsigned amount) const noexcept;

 private:
  unsigned* word_;
};

#if !defined(__CUDA_ARCH__)
using atomic_word = ::cuda::std::atomic_ref<unsigned>;

inline unsigned shared_word::load() const noexcept { return atomic_word(*word_).load(); }
inline void shared_word::store(unsigned value) const noexcept { atomic_word(*word_).store(value); }
inline void shared_word::set_bits(unsigned bits) const noexcept {
  atomic_word(*word_).fetch_or(bits);
}
inline void shared_word::clear_bits(unsigned bits) const noexcept {
  atomic_word(*word_).fetch_and(~bits);
}
inline void shared_word::add(unsigned amount) const noexcept {
  atomic_word(*word_).fetch_add(amount);
}
inline void shared_word::subtract(unsigned amount) const noexcept {
  atomic_word(*word_).fetch_sub(amount);
}
#endif

}  // namespace cdp::detail
