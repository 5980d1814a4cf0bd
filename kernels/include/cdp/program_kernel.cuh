// The kernel of a program that is compiled at run time; see docs/modules.md.
#pragma once

#include <cdp/team.cuh>
// After the checks of the one above.
#include <cdp/detail/program/program_kernel.cuh>

namespace cdp {

namespace detail {

template <auto Function, class... Parameters>
__global__ void __launch_bounds__(crew_threads)
    run_function(run_state* run, const program_settings settings, const Parameters... parameters) {
  be_program_crew(kernel_address(&run_function<Function, Parameters...>), run, settings,
                  [=](team own) { Function(own, parameters...); });
}

template <auto Function, class Signature = decltype(Function)>
struct kernel_of_program {
  static_assert(!std::is_same_v<Signature, Signature>,
                "cdpkit: a module's program is a __device__ function that returns void, and takes "
                "a cdp::team as its first parameter; write its result through a pointer.");
};

template <auto Function, class Team, class... Parameters>
struct kernel_of_program<Function, void (*)(Team, Parameters...)> {
  static_assert(std::is_same_v<std::decay_t<Team>, team>,
                "cdpkit: a module's program takes a cdp::team as its first parameter; a kernel "
                "need not be named as a program.");
  static constexpr auto address = &run_function<Function, std::decay_t<Parameters>...>;
};

}  // namespace detail

/// For `__device__ void function(cdp::team, ...)`. Give NVRTC `cdp::program_kernel<function>` as a
/// name expression, and `executor::run_program` the kernel of its lowered name.
template <auto Function>
constexpr auto program_kernel = detail::kernel_of_program<Function>::address;

}  // namespace cdp
