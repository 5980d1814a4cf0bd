#pragma once

#include <cdp/detail/memory/managed_memory.hpp>
#include <memory>

namespace cdp {

template <class T>
class managed_buffer;

namespace detail {

/// Shares the memory, so that it is safe to move or destroy the buffer first. Null if empty.
template <class T, void (managed_memory::*Close)() noexcept>
class managed_view {
 public:
  using value_type = std::remove_const_t<T>;  ///< For generic code.

  managed_view(std::shared_ptr<managed_memory> opened, std::size_t size) noexcept
      : memory_(std::move(opened)), size_(size) {}
  managed_view(managed_view&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  managed_view& operator=(managed_view&&) = delete;
  ~managed_view() {
    if (memory_) (*memory_.*Close)();
  }

  /// The first element, or null if it is empty.
  [[nodiscard]] T* data() const& noexcept {
    return memory_ ? static_cast<T*>(memory_->data()) : nullptr;
  }
  /// The pointer would outlive the view: give the view a name.
  void data() const&& = delete;

  /// In elements.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// In bytes.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

  /// Whether it has no elements.
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

 private:
  friend void check_stream(const managed_view& view, cudaStream_t stream, source_location where) {
    if (view.memory_) view.memory_->check_stream(stream, where);
  }

  std::shared_ptr<managed_memory> memory_;
  std::size_t size_;
};

}  // namespace detail

/// The host's turn with a managed_buffer. Its pointers and references are for its scope alone.
template <class T>
class host_view : public detail::managed_view<T, &detail::managed_memory::close_on_host> {
 public:
  /// It does not check `index`.
  [[nodiscard]] T& operator[](std::size_t index) const noexcept { return this->data()[index]; }

  /// The first element.
  [[nodiscard]] T* begin() const& noexcept { return this->data(); }

  /// One past the last.
  [[nodiscard]] T* end() const& noexcept { return this->data() + this->size(); }
  void begin() const&& = delete;
  void end() const&& = delete;

 private:
  friend class managed_buffer<std::remove_const_t<T>>;
  host_view(std::shared_ptr<detail::managed_memory> opened, std::size_t size) noexcept
      : host_view::managed_view(std::move(opened), size) {}
};

/// One stream's turn with a managed_buffer: it covers the work that is put in that stream within
/// its scope. The scope's end does not wait.
template <class T>
class device_view : public detail::managed_view<T, &detail::managed_memory::close_on_device>,
                    detail::bound_to_stream {
 public:
  /// A `thrust::device_ptr` to the first element. It needs <cdp/thrust.cuh>.
  [[nodiscard]] auto begin() const& { return detail::as_device_iterator(this->data()); }

  /// One past the last element.
  [[nodiscard]] auto end() const& { return begin() + this->size(); }
  void begin() const&& = delete;
  void end() const&& = delete;

 private:
  friend class managed_buffer<std::remove_const_t<T>>;
  device_view(std::shared_ptr<detail::managed_memory> opened, std::size_t size) noexcept
      : device_view::managed_view(std::move(opened), size) {}
};

/// Uninitialised managed memory, for the host and the current GPU in turns. It is safe whether or
/// not that GPU has concurrent managed access, and has the same rules on both kinds.
///
/// Given for a pointer to `launch_kernel` or `run_kernel`, it is viewed on their stream by itself.
/// For one host thread at a time. Move-only. The destructor waits for the GPU, as `cudaFree` does.
template <class T>
class managed_buffer : detail::lent_to_streams {
 public:
  using value_type = T;  ///< For generic code.

  managed_buffer() = default;

  /// Safe while kernels run. Throws cdp::error if the memory cannot be had.
  explicit managed_buffer(std::size_t count, source_location where = source_location::current())
      : size_(count) {
    const std::size_t bytes = detail::buffer_bytes<T>(detail::managed_memory::name, count, where);
    if (bytes != 0) memory_ = std::make_shared<detail::managed_memory>(bytes, where);
  }

  managed_buffer(managed_buffer&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  managed_buffer& operator=(managed_buffer&& other) noexcept {
    memory_ = std::exchange(other.memory_, nullptr);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  /// Waits for the work of earlier device views, and for no other stream's. Throws cdp::error if
  /// that work failed, or a device view is open.
  [[nodiscard]] host_view<T> on_host(source_location where = source_location::current()) {
    return open_on_host<T>(where);
  }
  [[nodiscard]] host_view<const T> on_host(
      source_location where = source_location::current()) const {
    return open_on_host<const T>(where);
  }

  /// Does not block: it is `stream` that waits for the work of earlier device views. Throws
  /// cdp::error if a host view is open, or one for another stream, or `stream` is being captured.
  [[nodiscard]] device_view<T> on_device(cudaStream_t stream,
                                         source_location where = source_location::current()) {
    return open_on_device<T>(stream, where);
  }
  [[nodiscard]] device_view<const T> on_device(
      cudaStream_t stream, source_location where = source_location::current()) const {
    return open_on_device<const T>(stream, where);
  }

  /// In elements.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// In bytes.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

  /// Whether it has no elements.
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

 private:
  template <class Element>
  [[nodiscard]] host_view<Element> open_on_host(source_location where) const {
    if (memory_) memory_->open_on_host(where);
    return {memory_, size_};
  }

  template <class Element>
  [[nodiscard]] device_view<Element> open_on_device(cudaStream_t stream,
                                                    source_location where) const {
    if (memory_) memory_->open_on_device(stream, where);
    return {memory_, size_};
  }

  std::shared_ptr<detail::managed_memory> memory_;
  std::size_t size_ = 0;
};

}  // namespace cdp
