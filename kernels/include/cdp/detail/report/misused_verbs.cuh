// Overloads of a context's and a team's verbs for the likely wrong calls. Each says what to write.
#pragma once

#include <cdp/detail/report/misuse.hpp>

namespace cdp::detail::misuse {

template <int Never>
struct wrong_number_of_steps {
  static_assert(Never != 0,
                "cdpkit: a sequence has from one to eight steps; for more, make the eighth a step "
                "that calls sequence with the rest.");
};

// Those that should return a value have `auto`, so that the assertion comes before the error that
// its use would cause.
// NOLINTBEGIN(modernize-use-nodiscard)
struct of_verbs {
  template <class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void spawn(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <int Never = 0>
  __device__ void spawn(anything, anything, anything = {}, anything = {}) const {
    static_assert(
        Never != 0,
        "cdpkit: spawn takes a count and then a body, as in spawn(count, body), or else one step.");
  }

  template <class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void then(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <int Never = 0>
  __device__ void then(anything, anything, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: then takes one step, or a count and then a body; capture what else it "
                  "needs, and give several steps to sequence.");
  }

  template <auto X, auto Y = 1, auto Z = 1, class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void spawn_blocks(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <auto X, auto Y = 1, auto Z = 1, int Never = 0>
  __device__ void spawn_blocks(
      a_block_size_must_be_a_constant_so_launch_a_kernel_if_it_is_known_only_at_run_time,
      anything = {}, anything = {}, anything = {}) const {
    wrong_blocks<Never>();
  }
  template <class = void, int Never = 0>
  __device__ void spawn_blocks(anything, anything = {}, anything = {}, anything = {},
                               anything = {}) const {
    no_block_size<Never>();
  }

  template <auto X, auto Y = 1, auto Z = 1, class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void then_blocks(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <auto X, auto Y = 1, auto Z = 1, int Never = 0>
  __device__ void then_blocks(
      a_block_size_must_be_a_constant_so_launch_a_kernel_if_it_is_known_only_at_run_time,
      anything = {}, anything = {}, anything = {}) const {
    wrong_blocks<Never>();
  }
  template <class = void, int Never = 0>
  __device__ void then_blocks(anything, anything = {}, anything = {}, anything = {},
                              anything = {}) const {
    no_block_size<Never>();
  }

  template <class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void reduce(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <int Never = 0>
  __device__ void reduce(anything, anything = {}, anything = {}, anything = {}, anything = {},
                         anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: reduce takes (count, map, op, init, out), where init converts to the "
                  "type that out points to; read *out in a continuation.");
  }

  template <int Never = 0>
  __device__ void reduce_bins(anything, anything = {}, anything = {}, anything = {}, anything = {},
                              anything = {}, anything = {}) const {
    static_assert(
        Never != 0,
        "cdpkit: reduce_bins takes (count, bins, map, op, init, out), where init converts to the "
        "type that out points to.");
  }

  template <int Never = 0>
  __device__ void transform(anything, anything = {}, anything = {}, anything = {},
                            anything = {}) const {
    wrong_transform<Never>();
  }

  template <int Never = 0>
  __device__ auto scan(anything, anything = {}, anything = {}, anything = {}, anything = {},
                       anything = {}, anything = {}) const {
    wrong_scan<Never>();
    return 0;
  }

  template <int Never = 0>
  __device__ auto select(anything, anything = {}, anything = {}, anything = {}, anything = {},
                         anything = {}) const {
    wrong_select<Never>();
    return 0;
  }

  template <int Never = 0>
  __device__ void sequence() const {
    wrong_number_of_steps<Never>();
  }
  template <int Never = 0, class... Rest>
  __device__ void sequence(anything, anything, anything, anything, anything, anything, anything,
                           anything, anything, anything, const Rest&...) const {
    wrong_number_of_steps<Never>();
  }

  template <class Body, class... Arguments, if_class<Body> Never = 0>
  __device__ void launch(const Body&, anything, const Arguments&...) const {
    body_for_kernel<Never>();
  }
  template <int Never = 0, class... Arguments>
  __device__ void launch(anything, anything = {}, const Arguments&...) const {
    no_shape<Never>();
  }

  template <class Body, class... Arguments, if_class<Body> Never = 0>
  __device__ void then_launch(const Body&, anything, const Arguments&...) const {
    body_for_kernel<Never>();
  }
  template <int Never = 0, class... Arguments>
  __device__ void then_launch(anything, anything = {}, const Arguments&...) const {
    no_shape<Never>();
  }

  template <int Never = 0>
  __device__ void stage(anything, anything = {}, anything = {}, anything = {},
                        anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: stage takes (destination, source, bytes), with no kind of copy and no "
                  "stream; for pitched rows, use stage_2d.");
  }

  template <int Never = 0>
  __device__ void stage_2d(anything, anything = {}, anything = {}, anything = {}, anything = {},
                           anything = {}, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: stage_2d takes (destination, destination_pitch, source, source_pitch, "
                  "row_bytes, rows), with no kind of copy and no stream.");
  }

  template <int Never = 0>
  __device__ void fill(anything, anything = {}, anything = {}, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: fill takes (destination, value, count), where value converts to the "
                  "type that destination points to; cast a void* first.");
  }

  template <int Never = 0>
  __device__ void fill_2d(anything, anything = {}, anything = {}, anything = {}, anything = {},
                          anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: fill_2d takes (destination, pitch, value, row_count, rows), where value "
                  "converts to the type that destination points to.");
  }

  template <int Never = 0>
  __device__ auto allocate(anything, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: allocate takes the type of the elements and their count, as in "
                  "allocate<float>(count) or allocate<float>(arena, count).");
    return nullptr;
  }

  template <int Never = 0>
  __device__ auto scratch(anything, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: scratch takes the type of the elements and their count, as in "
                  "scratch<float>(count).");
    return nullptr;
  }

  template <int Never = 0>
  __device__ auto input(anything = {}) const {
    static_assert(
        Never != 0,
        "cdpkit: input takes the type that was given to with_input, as in input<settings>().");
    return nullptr;
  }
};

/// The same for cdp::team, which shares some of the above.
struct of_team : of_verbs {
  template <class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void for_each(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <int Never = 0>
  __device__ void for_each(anything, anything = {}, anything = {}, anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: for_each takes a count and then a body, as in for_each(count, body); "
                  "for one step, use run.");
  }

  template <auto X, auto Y = 1, auto Z = 1, class Count, class... Rest, if_grid<Count> Never = 0>
  __device__ void for_each_block(const Count&, const Rest&...) const {
    grid_for_count<Never>();
  }
  template <class = void, int Never = 0>
  __device__ void for_each_block(anything, anything = {}, anything = {}, anything = {},
                                 anything = {}) const {
    no_block_size<Never>();
  }

  template <int Never = 0>
  __device__ auto reduce(anything, anything = {}, anything = {}, anything = {}, anything = {},
                         anything = {}) const {
    static_assert(Never != 0,
                  "cdpkit: a team's reduce takes (count, map, op, init), and returns the result; "
                  "to add up, use sum(count, map).");
    return 0;
  }
};
// NOLINTEND(modernize-use-nodiscard)

}  // namespace cdp::detail::misuse
