#pragma once

#include <cdp/detail/memory/pinned_segments.hpp>
#include <cdp/detail/support/host_arguments.hpp>
#include <optional>

namespace cdp {

namespace detail {

template <class T, class = void>
constexpr bool is_host_container = false;
template <class T>
constexpr bool is_host_container<
    T, std::void_t<decltype(std::declval<T&>().data()), decltype(std::declval<T&>().size())>> =
    !is_device_container<T>;

}  // namespace detail

/// Pins the caller's host memory, at any alignment, for as long as it lives. It pins in segments,
/// and halves one that is refused, down to 1 MiB. CUDA refuses a copy that runs over a segment's
/// end, so use the copies here, which are split there.
///
/// The memory must outlive the region. Several threads may copy at once. Move-only. The destructor
/// waits for the GPUs whose streams it copied in, and never throws.
class pinned_region {
 public:
  pinned_region() = default;

  /// Throws cdp::error, with nothing left pinned, if it cannot finish.
  pinned_region(void* data, std::size_t bytes, const pinning_options& options = {},
                source_location where = source_location::current())
      : segments_(data, bytes, false, options, where) {}

  /// The same, for copies to the device alone.
  pinned_region(const void* data, std::size_t bytes, const pinning_options& options = {},
                source_location where = source_location::current())
      : segments_(data, bytes, true, options, where) {}

  /// All of a contiguous container, which must not reallocate while it is pinned.
  template <class Container,
            class = std::enable_if_t<std::is_lvalue_reference_v<Container> &&
                                     detail::is_host_container<std::remove_reference_t<Container>>>>
  explicit pinned_region(Container&& container, const pinning_options& options = {},
                         source_location where = source_location::current())
      : pinned_region(container.data(), container.size() * sizeof *container.data(), options,
                      where) {}

  pinned_region(pinned_region&& other) noexcept { swap(other); }
  pinned_region& operator=(pinned_region&& other) noexcept {
    pinned_region(std::move(other)).swap(*this);
    return *this;
  }

  ~pinned_region() {
    for (int device = 0; device < most_devices; ++device) {
      if ((copied_on_ >> device & 1) != 0) detail::wait_for_device(device);
    }
  }

  /// Copies `bytes` from `offset` in the region to the start of `destination`, and waits. That is a
  /// device pointer, a cdpkit buffer, or a Thrust pointer or container. It is ordered as
  /// `cudaMemcpy` is. Throws cdp::error, also for a range that is not within both.
  template <class To>
  void copy_to_device(To&& destination, std::size_t offset, std::size_t bytes,
                      source_location where = source_location::current()) const {
    copy_to_device_async(destination, offset, bytes, nullptr, where);
    detail::require(cudaStreamSynchronize(nullptr), "copy_to_device", where);
  }

  /// The same in `stream`, without waiting, unless it is for a part that was left pageable.
  template <class To>
  void copy_to_device_async(To&& destination, std::size_t offset, std::size_t bytes,
                            cudaStream_t stream,
                            source_location where = source_location::current()) const {
    auto&& memory = detail::lent(destination, stream, where);
    copy({detail::host_parameter<void*>(memory), detail::known_bytes_of(memory), true}, offset,
         bytes, stream, where);
  }

  /// Copies `bytes` from the start of `source` to `offset` in the region, and waits. Throws
  /// cdp::error as above, and if the region is read-only.
  template <class From>
  void copy_from_device(std::size_t offset, const From& source, std::size_t bytes,
                        source_location where = source_location::current()) const {
    copy_from_device_async(offset, source, bytes, nullptr, where);
    detail::require(cudaStreamSynchronize(nullptr), "copy_from_device", where);
  }

  /// The same in `stream`, without waiting, unless it is for a part that was left pageable.
  template <class From>
  void copy_from_device_async(std::size_t offset, const From& source, std::size_t bytes,
                              cudaStream_t stream,
                              source_location where = source_location::current()) const {
    const auto& memory = detail::lent(source, stream, where);
    copy({const_cast<void*>(detail::host_parameter<const void*>(memory)),
          detail::known_bytes_of(memory), false},
         offset, bytes, stream, where);
  }

  /// Of the whole region, pinned or not.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return segments_.bytes(); }

  /// From the start. Less than `size_bytes()` only with `pinning_options::allow_partial`.
  [[nodiscard]] std::size_t pinned_bytes() const noexcept { return segments_.pinned_bytes(); }

  /// Why the rest is not pinned, or nothing if all is.
  [[nodiscard]] std::optional<std::string> why_partial() const {
    if (segments_.shortfall().empty()) return std::nullopt;
    return segments_.shortfall();
  }

  /// How many pieces it was pinned in.
  [[nodiscard]] std::size_t segment_count() const noexcept { return segments_.count(); }

  /// The offset at which a copy of your own that starts at `offset` must end.
  [[nodiscard]] std::size_t segment_end(std::size_t offset) const noexcept {
    return segments_.end_after(offset);
  }

 private:
  struct device_side {
    void* data;
    std::size_t known_bytes;
    bool is_destination;

    [[nodiscard]] const char* call() const {
      return is_destination ? "copy_to_device" : "copy_from_device";
    }
  };

  void swap(pinned_region& other) noexcept {
    std::swap(segments_, other.segments_);
    copied_on_ = other.copied_on_.exchange(copied_on_);
  }

  CDP_DETAIL_COLD void check_copy(const device_side& device, std::size_t offset, std::size_t bytes,
                                  source_location where) const {
    std::string problem;
    if (offset > size_bytes() || bytes > size_bytes() - offset) {
      problem = " from offset " + std::to_string(offset) + ", but the region has " +
                detail::size_text(size_bytes()) + "." +
                detail::unless_negative(offset > bytes ? offset : bytes,
                                        " Give both in bytes, within it.");
    } else if (bytes > device.known_bytes) {
      problem = ", but the device's side has " + detail::size_text(device.known_bytes) +
                ". Give it a larger buffer.";
    } else if (bytes != 0 && device.data == nullptr) {
      problem = ", but the device's side is a null pointer. Give it device memory.";
    } else if (!device.is_destination && segments_.is_read_only()) {
      problem =
          ", but the region is read-only. Pin writable memory, by a pointer that is not const.";
    }
    if (problem.empty()) return;
    detail::throw_bad_argument(device.call(), where,
                               "asks for " + detail::size_text(bytes) + problem);
  }

  void copy(const device_side& device, std::size_t offset, std::size_t bytes, cudaStream_t stream,
            source_location where) const {
    const detail::profiler_range range(device.is_destination ? "cdp::copy_to_device"
                                                             : "cdp::copy_from_device");
    check_copy(device, offset, bytes, where);
    if (bytes == 0) return;
    const int gpu = detail::device_of(stream, device.call(), where);
    const detail::device_scope scope(detail::is_default_stream(stream) ? detail::no_device : gpu,
                                     where);
    copied_on_ |= std::uint64_t{1} << gpu % most_devices;
    for (std::size_t done = 0; done < bytes;) {
      const std::size_t at = offset + done;
      const std::size_t to_edge = segment_end(at) - at;
      const std::size_t piece = to_edge < bytes - done ? to_edge : bytes - done;
      char* host = segments_.data() + at;
      char* other = static_cast<char*>(device.data) + done;
      detail::require(device.is_destination
                          ? cudaMemcpyAsync(other, host, piece, cudaMemcpyHostToDevice, stream)
                          : cudaMemcpyAsync(host, other, piece, cudaMemcpyDeviceToHost, stream),
                      device.call(), where,
                      "Check that the device's side is device memory, and large enough.");
      done += piece;
    }
  }

  static constexpr int most_devices = 64;

  detail::pinned_segments segments_;
  mutable std::atomic<std::uint64_t> copied_on_{0};  // A bit for each GPU.
};

}  // namespace cdp
