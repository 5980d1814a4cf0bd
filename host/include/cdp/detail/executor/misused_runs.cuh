// Overloads for the likely wrong calls that start a run. Each says what to write.
#pragma once

#include <cdp/context.cuh>
#include <cdp/detail/report/misuse.hpp>

namespace cdp {
class module_kernel;
}

namespace cdp::detail::misuse {

template <class... Parameters>
struct only_without_context {
  using type = int;
};
template <class... Rest>
struct only_without_context<context, Rest...> {};

struct of_runs {
  template <class Count, class... Rest, if_grid<Count> Never = 0>
  void run(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <int Never = 0>
  void run(anything, anything = {}, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: run takes one step, or a count and then a body, on an executor that is "
                  "not const; give a __global__ function to run_kernel, and a stream to on().");
  }

  template <auto X, auto Y = 1, auto Z = 1, class Count, class... Rest, if_grid<Count> Never = 0>
  void run_blocks(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <auto X, auto Y = 1, auto Z = 1, int Never = 0>
  void run_blocks(
      a_block_size_must_be_a_constant_so_launch_a_kernel_if_it_is_known_only_at_run_time,
      anything = {}, anything = {}, anything = {}) const {
    wrong_blocks<Never>();
  }
  template <class = void, int Never = 0>
  void run_blocks(anything, anything = {}, anything = {}, anything = {}, anything = {}) const {
    no_block_size<Never>();
  }

  template <int Never = 0>
  void run_program(anything, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: run_program takes one function of a cdp::team, on an executor that is "
                  "not const; capture what else it needs, and give counts to team.for_each.");
  }

  template <int Never = 0>
  void transform(anything, anything = {}, anything = {}, anything = {}, anything = {}) const {
    wrong_transform<Never>();
  }

  template <int Never = 0>
  void scan(anything, anything = {}, anything = {}, anything = {}, anything = {}, anything = {},
            anything = {}) const {
    wrong_scan<Never>();
  }

  template <int Never = 0>
  void select(anything, anything = {}, anything = {}, anything = {}, anything = {},
              anything = {}) const {
    wrong_select<Never>();
  }

  template <class Body, class... Arguments, if_class<Body> Never = 0,
            class = std::enable_if_t<!std::is_same_v<Body, module_kernel>>>
  void run_kernel(const Body&, anything, Arguments&&...) const {
    body_for_kernel<Never>();
  }
  template <int Never = 0, class... Arguments>
  void run_kernel(anything, anything = {}, Arguments&&...) const {
    no_shape<Never>();
  }
  template <class... Parameters, class... Arguments,
            typename only_without_context<Parameters...>::type Never = 0>
  void run_kernel(void (*)(Parameters...), anything, Arguments&&...) const {
    static_assert(Never != 0,
                  "cdpkit: run_kernel's kernel takes a cdp::context, by value, as its first "
                  "parameter; add one, or use cdp::launch_kernel.");
  }
};

}  // namespace cdp::detail::misuse
