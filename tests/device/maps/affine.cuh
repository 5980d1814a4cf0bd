// Values whose product is associative and does not commute, so a scan shows any wrong order.
#pragma once

#include "../fixture.cuh"

/// Each word is a function x -> a x + b, with `a` in its high half. There is no default
/// constructor.
template <class Word, unsigned Words = 1>
struct affine {
  static constexpr unsigned half = 4 * sizeof(Word);
  Word word[Words];

  __host__ __device__ affine(std::size_t row, std::size_t item) {
    for (unsigned w = 0; w < Words; ++w) {
      word[w] = static_cast<Word>(support::random_bits(row * Words + w, item) | count_t{1} << half);
    }
  }

  bool operator==(const affine& other) const { return std::equal(word, word + Words, other.word); }
};

/// It has a state, which differs between calls: any odd `twist` gives another product.
struct compose {
  unsigned twist = 1;

  template <class Value>
  __host__ __device__ Value operator()(Value first, const Value& second) const {
    constexpr unsigned half = Value::half;
    constexpr count_t low = (count_t{1} << half) - 1;
    for (unsigned w = 0; w < sizeof first.word / sizeof first.word[0]; ++w) {
      const count_t a = count_t{twist} * (second.word[w] >> half);
      const count_t b = a * (first.word[w] & low) + (second.word[w] & low);
      using word = std::remove_reference_t<decltype(first.word[0])>;
      first.word[w] = static_cast<word>(a * (first.word[w] >> half) << half | (b & low));
    }
    return first;
  }
};

constexpr std::size_t init_item = ~std::size_t{0};
