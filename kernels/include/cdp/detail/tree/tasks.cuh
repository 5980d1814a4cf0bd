// What a tree's task may be, and how it and its `join` are called.
#pragma once

#include <cdp/branch.cuh>
#include <cdp/detail/workers/body.cuh>

namespace cdp::detail {

/// A variant is known by its members, so that no user pays for its header.
template <class Task, class = void>
struct shapes_of {
  static constexpr bool is_variant = false;
  using first = Task;
};
template <template <class...> class Variant, class First, class... Others>
struct shapes_of<Variant<First, Others...>,
                 std::void_t<decltype(std::declval<const Variant<First, Others...>&>()
                                          .valueless_by_exception())>> {
  static constexpr bool is_variant = true;
  using first = First;
};

template <class Task>
using first_shape = typename shapes_of<Task>::first;

/// Calls `use` with the task, or with the struct that a variant holds.
template <class Task, class Use>
__device__ __forceinline__ auto with_shape(const Task& task, const Use& use) {
  if constexpr (shapes_of<Task>::is_variant) {
    return visit(use, task);
  } else {
    return use(task);
  }
}

/// What the task returns, or `int` if that is wrong, so that the assertion about it comes first.
template <class Task>
struct returned_by {
  using given = std::decay_t<typename callable<void, first_shape<Task>, branch<Task>&>::result>;
  using type = std::conditional_t<std::is_void_v<given>, int, given>;
};

template <class Task>
using value_of = typename returned_by<Task>::type;

template <class Void, class Shape, class... Arguments>
struct joins_with : std::false_type {};
template <class Shape, class... Arguments>
struct joins_with<decltype(void(std::declval<const Shape&>().join(std::declval<Arguments>()...))),
                  Shape, Arguments...> : std::true_type {};

template <class Shape, class T>
constexpr bool joins_in_context =
    joins_with<void, Shape, tree_context&, const T&, results<T>&>::value;

template <class Shape, class T>
constexpr bool shape_joins =
    joins_in_context<Shape, T> || joins_with<void, Shape, const T&, results<T>&>::value;

template <class Task, class T = value_of<Task>, bool = shapes_of<Task>::is_variant>
constexpr bool has_join = shape_joins<Task, T>;
template <template <class...> class Variant, class... Shapes, class T>
constexpr bool has_join<Variant<Shapes...>, T, true> = (shape_joins<Shapes, T> && ...);

template <class Task, class T>
__host__ __device__ constexpr bool is_valid_task() {
  constexpr bool is_storable = std::is_trivially_copyable_v<Task> && sizeof(Task) <= max_body_bytes;
  static_assert(is_storable,
                "cdpkit: a tree's task must be trivially copyable and at most 256 bytes; pass the "
                "rest by pointer or tree.input<T>().");
  constexpr bool returns = !std::is_void_v<typename returned_by<Task>::given>;
  static_assert(
      returns,
      "cdpkit: a tree's task must be callable on a const object with a cdp::branch of its "
      "own type, and return a value; return 0 if it has none.");
  constexpr bool has_small_result = std::is_trivially_copyable_v<T> && sizeof(T) <= max_body_bytes;
  static_assert(
      has_small_result,
      "cdpkit: a tree's result must be trivially copyable and at most 256 bytes; return a "
      "pointer to a larger one, from tree.allocate().");
  return is_storable && returns && has_small_result;
}

template <class T, class Task>
__device__ __forceinline__ T call_task(const Task& task, const task_site& site,
                                       running_task<Task>& running) {
  branch<Task> tree(site, &running);
  return with_shape(task, [&](const auto& shape) -> T { return shape(tree); });
}

template <class T, class Task>
__device__ __forceinline__ T call_join(const Task& task, const task_site& site, const T& own,
                                       results<T> children) {
  return with_shape(task, [&](const auto& shape) -> T {
    if constexpr (joins_in_context<std::decay_t<decltype(shape)>, T>) {
      tree_context tree(site);
      return shape.join(tree, own, children);
    } else {
      return shape.join(own, children);
    }
  });
}

}  // namespace cdp::detail
