#include "tree_shapes.hpp"

namespace bench {
namespace {

/// `for_each_child(node, visit)` returns the node's own value.
template <class Node, class Children>
std::uint64_t sum_serially(const Node& at, const Children& for_each_child) {
  std::uint64_t sum = 0;
  const std::uint64_t own =
      for_each_child(at, [&](const Node& child) { sum += sum_serially(child, for_each_child); });
  return sum + own;
}

template <class Node, class Children>
void sum_in_tasks(const Node& at, int cut_off, const Children* for_each_child, std::uint64_t* sum) {
  const auto fork = [=](Node child) {
#pragma omp task firstprivate(child, cut_off, for_each_child, sum)
    sum_in_tasks(child, cut_off - 1, for_each_child, sum);
  };
  const std::uint64_t found =
      cut_off == 0 ? sum_serially(at, *for_each_child) : (*for_each_child)(at, fork);
#pragma omp atomic
  *sum += found;
}

template <class Node, class Children>
std::uint64_t sum_tree(const Node& root, int cut_off, const Children& for_each_child) {
  std::uint64_t sum = 0;
#pragma omp parallel
#pragma omp single
  sum_in_tasks(root, cut_off, &for_each_child, &sum);
  return sum;
}

}  // namespace

bool has_openmp() {
#if defined(_OPENMP)
  return true;
#else
  return false;
#endif
}

std::uint64_t fibonacci_on_cpu(int n, int cut_off) {
  return sum_tree(n, cut_off, [](int at, const auto& visit) {
    if (at < 2) return at;
    visit(at - 1);
    visit(at - 2);
    return 0;
  });
}

std::uint64_t queens_on_cpu(board start, int cut_off) {
  return sum_tree(start, cut_off, [](const board& at, const auto& visit) {
    for (unsigned open = at.open(); open != 0; open &= open - 1) visit(at.with(open & (0 - open)));
    return at.is_full() ? 1 : 0;
  });
}

std::uint64_t nodes_on_cpu(uneven_node root, int cut_off) {
  return sum_tree(root, cut_off, [](uneven_node at, const auto& visit) {
    for (unsigned i = 0; i < at.children(); ++i) visit(at.child(i));
    return 1;
  });
}

}  // namespace bench
