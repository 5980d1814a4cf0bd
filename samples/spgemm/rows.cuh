// One row of a sparse matrix's square, by one block. It marks the row's columns in a bitmap, whose
// running count then gives each column its place. `Block` is a template parameter so that the
// benchmark can also run these in plain kernels.
#pragma once

#include <cstddef>

namespace spgemm {

constexpr unsigned threads = 256;
constexpr unsigned batch = 4;  // Of loads in flight.
constexpr unsigned most_shared_words = 2048;

/// In compressed rows, with each row's columns in order.
template <class Offset>
struct matrix {
  std::size_t rows;
  Offset* offset;
  unsigned* column;
  double* value;
};

using factor = matrix<unsigned>;
using product = matrix<unsigned long long>;

struct plus {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

/// In relocatable code, `atomicAdd` fetches the old value even if nothing uses it.
__device__ inline void add_to(double* sum, double value) {
  asm volatile("red.global.add.f64 [%0], %1;"
               :
               : "l"(__cvta_generic_to_global(sum)), "d"(value)
               : "memory");
}

/// Up to `threads` of the rows that a row names, laid end to end.
struct named_rows {
  unsigned end[threads];
  unsigned shift[threads];  ///< From a place in those to the matrix's entry.
  double scale[threads];
};

struct bitmap_word {
  unsigned bits;
  unsigned before;  ///< The bits of all earlier words.
};

constexpr unsigned shared_bytes = sizeof(named_rows) + most_shared_words * sizeof(bitmap_word);

/// Shares the terms of the row evenly among the block's threads, and calls `visit(column, value)`.
template <class Block, class Visit>
__device__ void for_each_term(const Block& block, factor a, named_rows& named, const Visit& visit) {
  const unsigned last = a.offset[block.index.x + 1];
  for (unsigned first = a.offset[block.index.x]; first < last; first += threads) {
    const bool has_row = first + block.rank < last;
    const unsigned row = has_row ? a.column[first + block.rank] : 0;
    const unsigned row_end = a.offset[row + 1];
    unsigned terms = 0;
    const unsigned end = block.scan(has_row ? row_end - a.offset[row] : 0, plus(), terms);
    named.end[block.rank] = end;
    named.shift[block.rank] = row_end - end;
    named.scale[block.rank] = has_row ? a.value[first + block.rank] : 0;
    block.sync();
    unsigned own = 0;
    for (unsigned next = block.rank; next < terms; next += batch * threads) {
      unsigned columns[batch];
      double values[batch];
      for (unsigned k = 0; k < batch; ++k) {
        const unsigned term = min(next + k * threads, terms - 1);
        while (named.end[own] <= term) ++own;
        columns[k] = a.column[term + named.shift[own]];
        values[k] = a.value[term + named.shift[own]] * named.scale[own];
      }
      for (unsigned k = 0; k < batch; ++k) {
        if (next + k * threads < terms) visit(columns[k], values[k]);
      }
    }
  }
  block.sync();
}

/// Calls `use(named, words, count, first_column)` with the row's columns marked, if it has any.
/// A matrix `IsWide` if that may not fit in shared memory.
template <bool IsWide, class Block, class Use>
__device__ void with_bitmap(const Block& block, factor a, const Use& use) {
  constexpr unsigned none = ~0U;
  uint2 range{0, static_cast<unsigned>(a.rows - 1)};
  if (IsWide) {
    range = {none, 0};
    for (unsigned k = a.offset[block.index.x] + block.rank; k < a.offset[block.index.x + 1];
         k += threads) {
      const unsigned begin = a.offset[a.column[k]];
      const unsigned end = a.offset[a.column[k] + 1];
      if (begin != end) range = {min(range.x, a.column[begin]), max(range.y, a.column[end - 1])};
    }
    range =
        block.reduce(range, [](uint2 p, uint2 q) { return uint2{min(p.x, q.x), max(p.y, q.y)}; });
  }
  if (range.x == none || a.offset[block.index.x] == a.offset[block.index.x + 1]) return;

  const unsigned count = (range.y - range.x) / 32 + 1;
  named_rows& named = *block.template shared<named_rows>(1);
  const auto mark = [&](bitmap_word* words) {
    for (unsigned i = block.rank; i < count; i += threads) words[i].bits = 0;
    for_each_term(block, a, named, [&](unsigned column, double /*value*/) {
      atomicOr(&words[(column - range.x) / 32].bits, 1U << (column - range.x) % 32);
    });
    use(named, words, count, range.x);
  };
  if (!IsWide || count <= most_shared_words) {
    mark(block.template shared<bitmap_word>(count));
  } else {
    mark(block.template scratch<bitmap_word>(count));
  }
}

/// Leaves the row's length in its place in `c.offset`.
template <bool IsWide, class Block>
__device__ void count_row(const Block& block, factor a, product c) {
  unsigned length = 0;
  with_bitmap<IsWide>(block, a,
                      [&](named_rows&, const bitmap_word* words, unsigned count, unsigned) {
                        for (unsigned i = block.rank; i < count; i += threads) {
                          length += __popc(words[i].bits);
                        }
                        length = block.reduce(length, plus());
                      });
  if (block.rank == 0) c.offset[block.index.x] = length;
}

template <bool IsWide, class Block>
__device__ void fill_row(const Block& block, factor a, product c) {
  unsigned* columns = c.column + c.offset[block.index.x];
  double* values = c.value + c.offset[block.index.x];
  with_bitmap<IsWide>(
      block, a, [&](named_rows& named, bitmap_word* words, unsigned count, unsigned first_column) {
        // Each thread has a run of words. An odd length keeps them in different banks.
        const unsigned each = ((count - 1) / threads + 1) | 1;
        const unsigned end = min(count, (block.rank + 1) * each);
        unsigned own = 0;
        for (unsigned i = block.rank * each; i < end; ++i) own += __popc(words[i].bits);
        unsigned length = 0;
        unsigned place = block.scan(own, plus(), length) - own;
        for (unsigned i = block.rank * each; i < end; ++i) {
          words[i].before = place;
          for (unsigned bits = words[i].bits; bits != 0; bits &= bits - 1) {
            columns[place++] = first_column + 32 * i + __ffs(static_cast<int>(bits)) - 1;
          }
        }
        for (unsigned i = block.rank; i < length; i += threads) values[i] = 0;
        for_each_term(block, a, named, [&](unsigned column, double value) {
          const bitmap_word word = words[(column - first_column) / 32];
          const unsigned earlier = word.bits & ((1U << (column - first_column) % 32) - 1);
          add_to(&values[word.before + __popc(earlier)], value);
        });
      });
}

}  // namespace spgemm
