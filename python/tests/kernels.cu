// The roots that the tests run.
#include <cdp/team.cuh>

__global__ void child(float* staged, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) staged[i] *= 2;
}

__global__ void parent(cdp::context ctx, float* staged, const float* source, const int* count) {
  ctx.stage(staged, source, *count * sizeof(float));
  ctx.then_launch(child, cdp::cover(*count, 256), staged, *count);
}

__device__ void shrink(cdp::team team, float* x, std::size_t n) {
  while (team.sum(n, [=](std::size_t i) { return x[i]; }) > n) {
    team.for_each(n, [=](std::size_t i) { x[i] /= 10; });
  }
}

namespace sums {
template <class T>
__device__ void total(const cdp::team& team, const T* values, const unsigned& count, T* out) {
  if (count == 0) team.fail(4);
  *out = team.sum(count, [=](std::size_t i) { return values[i]; });
}
}  // namespace sums

struct queens {
  unsigned all, columns, left, right;

  __device__ unsigned operator()(cdp::branch<queens> tree) const {
    if (columns == all) return 1;
    for (unsigned open = all & ~(columns | left | right); open != 0; open &= open - 1) {
      const unsigned bit = open & -open;
      tree.fork({all, columns | bit, (left | bit) << 1, (right | bit) >> 1});
    }
    return 0;
  }
};

__global__ void count_queens(cdp::context ctx, int size, unsigned* out) {
  ctx.explore(queens{(1U << size) - 1, 0, 0, 0}, [](auto a, auto b) { return a + b; }, 0, out);
}

template <class T>
__global__ void add(cdp::context ctx, T* values, std::size_t count, T term) {
  ctx.then(count, [=](std::size_t i) { values[i] += term; });
}

struct line {
  char sign;
  double slope;
  int count;
};

__global__ void draw(cdp::context ctx, double* out, line given, bool rises, const int* unless) {
  if (unless != nullptr) return;
  ctx.then(given.count, [=](std::size_t i) { out[i] = given.sign * given.slope * i + rises; });
}

extern "C" __global__ void untyped(cdp::context ctx, float* out, float value) {
  ctx.fill(out, value, 3);
}

__global__ void place(cdp::context /*ctx*/, unsigned* out) {
  extern __shared__ unsigned room[];
  room[1000] = 1;
  atomicAdd(out, room[1000]);
  out[1] = gridDim.y * 100 + blockDim.z;
}

__global__ void large_tasks(cdp::context ctx, int* out) {
  constexpr int words = 25000;
  ctx.spawn_blocks<64>(
      3,
      [=](cdp::block block) {
        int* held = block.shared<int>(words);
        held[words - 1 - block.thread.x] = 1;
        block.sync();
        if (block.thread.x == 0) out[block.index.x] = held[words - 64] + block.index.x;
      },
      words * sizeof(int));
}

__global__ void late_copy(cdp::context ctx, float* to, const float* from, long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
  ctx.then([=] { *to = *from; });
}

__global__ void fails(cdp::context ctx, int code) {
  ctx.then([=](cdp::context next) { next.fail(code); });
}

__global__ void overlaps(cdp::context ctx, float* values) { ctx.stage(values, values + 1, 4096); }

__global__ void crashes(cdp::context /*ctx*/, int* nowhere) { *nowhere = 1; }

/// Some tens of seconds, so that a cancel that is lost cannot hang the tests.
constexpr unsigned long_turns = 20'000'000;

struct again {
  unsigned left;
  __device__ void operator()(cdp::context ctx) const {
    if (left != 0) ctx.then(again{left - 1});
  }
};

__global__ void endless(cdp::context ctx) { again{long_turns}(ctx); }

__device__ void endless_program(cdp::team team) {
  for (unsigned turn = 0; turn < long_turns; ++turn) team.for_each(1, [](std::size_t /*i*/) {});
}
