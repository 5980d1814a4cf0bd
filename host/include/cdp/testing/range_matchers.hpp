// Matchers for whatever `values_of` takes. A failure says how many elements differ, and the first.
#pragma once

#include <catch2/matchers/catch_matchers_templated.hpp>
#include <cdp/testing/device_values.hpp>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <utility>

namespace cdp {

namespace detail {

struct exactly {
  template <class A, class B>
  bool operator()(const A& actual, const B& expected) const {
    if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
      // As numbers, whichever of them is signed.
      return (actual > A{}) == (expected > B{}) &&
             static_cast<unsigned long long>(actual) == static_cast<unsigned long long>(expected);
    } else {
      return actual == expected;
    }
  }
};

struct within_margins {
  double relative;
  double absolute;

  bool operator()(double actual, double expected) const {
    return actual == expected ||
           (std::isfinite(expected) &&
            std::abs(actual - expected) <= (std::max)(absolute, relative * std::abs(expected)));
  }
};

/// `expected(i)` is what element `i` should be.
template <class Expected, class Same>
class range_matcher : public Catch::Matchers::MatcherGenericBase {
 public:
  range_matcher(std::string claim, std::optional<std::size_t> size, Expected expected, Same same)
      : claim_(std::move(claim)), size_(size), expected_(std::move(expected)), same_(same) {}

  template <class Range>
  bool match(const Range& range) const {
    const auto& actual = testing::values_of(range);
    difference_.clear();
    if (actual.size() != size_.value_or(actual.size())) {
      difference_ = ", but has " + std::to_string(actual.size()) + " elements";
      return false;
    }
    std::size_t differing = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (same_(actual[i], expected_(i)) || differing++ != 0) continue;
      difference_ = "[" + std::to_string(i) + "] is " + element_text(actual[i]) + ", not " +
                    element_text(expected_(i));
    }
    if (differing != 0) {
      difference_ = ", but " + difference_ + " (" + std::to_string(differing) + " of " +
                    std::to_string(actual.size()) + " differ)";
    }
    return differing == 0;
  }

  std::string describe() const override { return claim_ + difference_; }

 private:
  std::string claim_;
  std::optional<std::size_t> size_;
  Expected expected_;
  Same same_;
  mutable std::string difference_;
};

/// A copy, since `range` may be a temporary, or on the device.
template <class Range, class Same>
auto match_elements(const std::string& verb, const Range& range, Same same) {
  auto copy = [&] {
    if constexpr (is_device_container<Range> || std::is_base_of_v<lent_to_streams, Range>) {
      const auto values = testing::values_of(range);
      return std::vector(values.begin(), values.end());
    } else {
      return std::vector(std::begin(range), std::end(range));
    }
  }();
  const std::size_t size = copy.size();
  return range_matcher(
      verb + " the " + std::to_string(size) + " expected values", size,
      [values = std::move(copy)](std::size_t i) { return values[i]; }, same);
}

}  // namespace detail

namespace testing {

/// `expected` is a range on the host or on the device.
template <class Range>
auto elements_equal(const Range& expected) {
  return detail::match_elements("equals", expected, detail::exactly{});
}

template <class T>
auto elements_equal(std::initializer_list<T> expected) {
  return detail::match_elements("equals", expected, detail::exactly{});
}

/// Each element is within `relative` times the expected value, or within `absolute`. NaN is near
/// nothing.
template <class Range>
auto elements_near(const Range& expected, double relative, double absolute = 0) {
  return detail::match_elements("is near", expected, detail::within_margins{relative, absolute});
}

template <class T>
auto elements_near(std::initializer_list<T> expected, double relative, double absolute = 0) {
  return detail::match_elements("is near", expected, detail::within_margins{relative, absolute});
}

/// Every element is `value`.
template <class T>
auto all_equal(const T& value) {
  return detail::range_matcher(
      "is all " + detail::element_text(value), std::nullopt,
      [value](std::size_t /*index*/) { return value; }, detail::exactly{});
}

}  // namespace testing

}  // namespace cdp
