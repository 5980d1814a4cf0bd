// The arguments of a module's root. The compiler cannot see its parameters, so they are checked
// when it is called.
#pragma once

#include <cdp/detail/executor/module_runs.cuh>

namespace cdp::detail {

/// A buffer, a container or a Thrust pointer becomes a plain pointer.
template <class Argument>
auto as_module_argument(Argument&& argument) {
  if constexpr (is_device_container<std::remove_reference_t<Argument>>) {
    return unwrapped(argument.data());
  } else {
    static_assert(std::is_trivially_copyable_v<std::decay_t<decltype(unwrapped(argument))>>,
                  "cdpkit: an argument of a module's kernel must be trivially copyable; give a "
                  "pointer to device memory, not a host container.");
    return unwrapped(argument);
  }
}

inline const char* kind_of_type(const std::string& type) {
  if (type == "float" || type == "double") return "a floating-point number";
  return type.back() == '*' ? "a pointer" : "an integer or a struct";
}

template <class T>
void check_module_argument(const module_kernel& kernel, std::size_t place, verb called,
                           source_location where) {
  const kernel_parameter& wanted = kernel.parameters()[place];
  const std::string kind =
      kind_of_type(std::is_floating_point_v<T>                         ? "float"
                   : std::is_pointer_v<T> || std::is_null_pointer_v<T> ? "*"
                                                                       : "int");
  const bool is_typed = !wanted.type.empty();
  if (sizeof(T) == wanted.bytes && (!is_typed || kind == kind_of_type(wanted.type))) return;
  throw_bad_argument(name_of(called), where,
                     "was given " + kind + " of " + size_text(sizeof(T)) + " as argument " +
                         std::to_string(place + 1) + " of " + kernel.name() + ", which takes " +
                         size_text(wanted.bytes) + (is_typed ? " of type " + wanted.type : "") +
                         ". Cast it to the parameter's type.");
}

/// `values` are temporaries of the caller's statement.
template <class... Values>
std::vector<void*> checked_addresses(const module_kernel& kernel, verb called,
                                     source_location where, Values&&... values) {
  if (sizeof...(Values) != kernel.parameters().size()) {
    throw_bad_argument(name_of(called), where,
                       "was given " + std::to_string(sizeof...(Values)) + " arguments for " +
                           kernel.name() + ", which takes " +
                           std::to_string(kernel.parameters().size()) +
                           ". Give one for each parameter, apart from the first.");
  }
  [[maybe_unused]] std::size_t place = 0;
  (check_module_argument<Values>(kernel, place++, called, where), ...);
  return {static_cast<void*>(&values)...};
}

template <class Input>
struct module_call {
  template <class... Arguments>
  __forceinline__ static void run_kernel(const run_request<Input>& request,
                                         const module_kernel& kernel, const shape& shape,
                                         Arguments&&... arguments) {
    const source_location where = shape.where();
    module_runs::run_kernel(
        request, kernel, shape,
        checked_addresses(kernel, verb::run_kernel, where,
                          as_module_argument(lent(std::forward<Arguments>(arguments),
                                                  module_runs::stream_of(request), where))...));
  }

  template <class... Arguments>
  __forceinline__ static void run_program(const run_request<Input>& request,
                                          const module_kernel& program, Arguments&&... arguments) {
    const source_location where = module_runs::place_of(program);
    module_runs::run_program(
        request, program,
        checked_addresses(program, verb::run_program, where,
                          as_module_argument(lent(std::forward<Arguments>(arguments),
                                                  module_runs::stream_of(request), where))...),
        where);
  }
};

}  // namespace cdp::detail
