// The path of `launch` and `then_launch`. Each call becomes a record, which the scheduler
// hands to the device runtime when the launch pool has room.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/queue/append.cuh>
#include <cdp/detail/verbs/checks.cuh>
#include <cdp/detail/workers/launch_tasks.cuh>
#include <cdp/nullable.hpp>

namespace cdp::detail {

/// Every GPU's parameters start at a multiple of this.
constexpr std::size_t parameters_alignment = 16;

template <class... Parameters>
__host__ __device__ constexpr std::size_t strictest_alignment() {
  std::size_t alignment = parameters_alignment;
  ((alignment = max_of(alignment, alignof(Parameters))), ...);
  return alignment;
}

/// The most that they can take, wherever they start.
template <class... Parameters>
__device__ constexpr std::size_t parameter_bytes() {
  std::size_t size = 0;
  ((size = round_up(size, alignof(Parameters)) + sizeof(Parameters)), ...);
  return size + strictest_alignment<Parameters...>() - parameters_alignment;
}

/// Writes `value` at the next offset that its alignment allows.
///
/// A kernel expects its parameters aligned in the constant bank, where they start `skew` bytes past
/// a boundary: 16 on sm_90. A launch from the host allows for that, and a device `<<<>>>` does not.
template <class Parameter>
__device__ __forceinline__ void write_parameter(char* buffer, std::size_t skew, std::size_t& offset,
                                                const Parameter& value) {
  // `memcpy` would go a byte at a time; see `copy_aligned`.
  struct alignas(min_of(alignof(Parameter), parameters_alignment)) aligned_bytes {
    char bytes[sizeof(Parameter)];
  };
  offset = round_up(skew + offset, alignof(Parameter)) - skew;
  *reinterpret_cast<aligned_bytes*>(buffer + offset) =
      reinterpret_cast<const aligned_bytes&>(value);
  offset += sizeof(Parameter);
}

template <class Parameter>
__device__ __forceinline__ problem check_argument(const Parameter& value, unsigned position,
                                                  [[maybe_unused]] bool is_optional) {
#if defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copyable_v<Parameter>,
                "cdpkit: a child kernel's parameters must be trivially copyable, and only the "
                "first may be a cdp::context.");
#endif
  if constexpr (std::is_pointer_v<Parameter> &&
                !std::is_function_v<std::remove_pointer_t<Parameter>>) {
    if (is_optional && value == nullptr) return {};
    return check_pointer(const_cast<const void*>(static_cast<const volatile void*>(value)),
                         position, pointer_use::passed);
  } else {
    return {};
  }
}

/// `Parameters` are those after the context, if the kernel takes one.
template <bool Joins, bool TakesContext, class... Parameters>
struct child_launcher {
  static constexpr std::size_t bytes =
      TakesContext ? parameter_bytes<context, Parameters...>() : parameter_bytes<Parameters...>();
  static constexpr std::size_t alignment = strictest_alignment<Parameters...>();
  static_assert(bytes <= max_parameter_bytes,
                "cdpkit: a child kernel's parameters may take at most 4096 bytes, with their "
                "padding; pass the rest by pointer.");
  static_assert(alignment <= max_parameter_alignment,
                "cdpkit: a child kernel's parameter may be aligned to at most 128 bytes; pass it "
                "by pointer.");

  template <class... Arguments>
  __device__ static void call(const task_site& site, const void* kernel, const shape& given,
                              const Arguments&... arguments) {
    static_assert(sizeof...(Arguments) == sizeof...(Parameters),
                  "cdpkit: give a kernel one argument for each parameter, apart from its context.");
    if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
      enqueue<may_be_null<Arguments>...>(site, kernel, given,
                                         as_parameter<Parameters>(arguments)...);
    }
  }

  // It deduces nothing, so that arguments convert to the kernel's parameters as in any call.
  template <bool... IsOptional>
  __device__ static void enqueue(const task_site& site, const void* kernel, const shape& given,
                                 const Parameters&... values) {
    if (given.covers_nothing()) return;
    const origin from = origin_of(Joins ? verb::then_launch : verb::launch, given.where());
    problem found = kernel == nullptr ? problem{cause::null_kernel} : check_shape(given);
    [[maybe_unused]] unsigned position = 0;
    ((found = found.what == cause::none ? check_argument(values, ++position, IsOptional) : found),
     ...);
    if (raise_any(site, from, found)) return;

    queue_type type{};
    type.first_call = from;
    type.record_bytes = sizeof(launch_record) + round_up(bytes, alignof(launch_record));
    type.kind = task_kind::launch;
    type.is_keyed_by_size = true;
    type.takes_context = TakesContext;
    type.joins = Joins;
    auto* record = static_cast<launch_record*>(append(site, type, 1U).record);
    if (record == nullptr) return;

    [[maybe_unused]] auto* buffer = reinterpret_cast<char*>(record + 1);
    [[maybe_unused]] const std::size_t skew =
        alignment > parameters_alignment ? site.run->layout.parameter_skew : 0;
    std::size_t offset = 0;
    if constexpr (TakesContext) {
      write_parameter(buffer, skew, offset, context({site.run, site.run->layout.mode}));
    }
    (write_parameter(buffer, skew, offset, values), ...);

    const dim3 block = given.block();
    *record = {kernel,
               from,
               given.grid(),
               static_cast<unsigned>(given.shared_bytes()),
               make_ushort3(block.x, block.y, block.z),
               static_cast<std::uint16_t>(offset)};
  }
};

template <bool Joins, class... Parameters>
struct launcher_for : child_launcher<Joins, false, Parameters...> {};

template <bool Joins, class... Parameters>
struct launcher_for<Joins, context, Parameters...> : child_launcher<Joins, true, Parameters...> {};

}  // namespace cdp::detail
