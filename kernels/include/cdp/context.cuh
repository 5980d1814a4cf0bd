#pragma once

#include <cdp/arena_view.hpp>
#include <cdp/binned.hpp>
#include <cdp/branch.cuh>
#include <cdp/copy_engine.hpp>
#include <cdp/detail/base/raw_pointer.hpp>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/report/misused_verbs.cuh>
#include <cdp/detail/state/run_state.hpp>
#include <cdp/extent.hpp>
#include <cdp/nullable.hpp>
#include <cdp/shape.cuh>
#include <cdp/source_location.hpp>

namespace cdp {

namespace detail {
struct no_step {};

/// The caller of a `sequence` that was given no source_location.
struct caller {
  source_location where;

  __host__ __device__ caller(source_location given) : where(given) {}
  __host__ __device__ caller(const char* file, int line) : where{file, line} {}
};
}  // namespace detail

/// A running task's handle on its run. Any thread may call any verb, from divergent code, any
/// number of times. A verb that cannot do its work faults: the run starts no further wave, and the
/// executor throws cdp::error with the verb's file and line.
///
/// A *body* is a trivially copyable functor or lambda of at most 256 bytes, called as `body(i)` or
/// `body(ctx, i)`. Unless it is given whole blocks, it may use no barrier or warp collective. It
/// may never use `blockIdx` or `gridDim`: the calls of a wave share one grid.
///
/// A *fork* is ordered with no other fork. A *continuation* (each verb whose name begins with
/// `then`) starts after the caller's whole wave and all that the wave forked, their continuations
/// included, and sees all their writes.
///
/// Wherever a verb takes a pointer, a `thrust::device_ptr` or a device vector's iterator will do.
/// Wherever it takes a count of items, it also takes a cdp::extent, and its body or map then takes
/// a cdp::index in place of `i`.
class context : detail::misuse::of_verbs {
 public:
  /// For the library alone. Tasks receive their context as a parameter.
  __host__ __device__ explicit context(const detail::task_site& site) : site_(site) {}

  // A context is valid for one task. Not being trivially copyable keeps it out of bodies' captures.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  __host__ __device__ context(const context& other) : site_(other.site_) {}
  context& operator=(const context&) = delete;

  /// Forks `body` for each `i` in `[0, count)`. A `body(i)` that takes no context may run at once,
  /// in the calling warp, so it is promised only the writes that happen before this call.
  template <class Body>
  __device__ void spawn(std::size_t count, const Body& body,
                        source_location where = source_location::current()) const;

  /// The same over an extent.
  template <class Body>
  __device__ void spawn(const extent& items, const Body& body,
                        source_location where = source_location::current()) const;

  /// Forks one call of `step(ctx)` or `step()`.
  template <class Step>
  __device__ void spawn(const Step& step, source_location where = source_location::current()) const;

  /// Runs `body` for each `i` in `[0, count)` as a continuation.
  template <class Body>
  __device__ void then(std::size_t count, const Body& body,
                       source_location where = source_location::current()) const;

  /// The same over an extent.
  template <class Body>
  __device__ void then(const extent& items, const Body& body,
                       source_location where = source_location::current()) const;

  /// Runs `step(ctx)` or `step()` once, as a continuation.
  template <class Step>
  __device__ void then(const Step& step, source_location where = source_location::current()) const;

  /// Forks a task of `Threads` threads for each `i` in `[0, count)`. Every thread calls `body`.
  ///
  /// `body(block)` or `body(ctx, block)` takes a cdp::block, and has `shared_bytes` for its
  /// `shared`.
  ///
  /// `body(i)` or `body(ctx, i)` has a real block, and always takes a launch. It may use barriers,
  /// `threadIdx`, and static or `shared_bytes` of dynamic shared memory: 48 KiB in all. The block's
  /// number is `i`, and not `blockIdx`.
  template <unsigned Threads, class Body>
  __device__ void spawn_blocks(std::size_t count, const Body& body, std::size_t shared_bytes = 0,
                               source_location where = source_location::current()) const;

  /// The threads of a cdp::block may have two or three dimensions: `spawn_blocks<32, 8>`.
  template <unsigned X, unsigned Y = 1, unsigned Z = 1, class Body>
  __device__ void spawn_blocks(const extent& tasks, const Body& body, std::size_t shared_bytes = 0,
                               source_location where = source_location::current()) const;

  /// The same as `spawn_blocks`, as a continuation.
  template <unsigned Threads, class Body>
  __device__ void then_blocks(std::size_t count, const Body& body, std::size_t shared_bytes = 0,
                              source_location where = source_location::current()) const;

  /// The same over an extent.
  template <unsigned X, unsigned Y = 1, unsigned Z = 1, class Body>
  __device__ void then_blocks(const extent& tasks, const Body& body, std::size_t shared_bytes = 0,
                              source_location where = source_location::current()) const;

  /// Forks a reduction: `*out` becomes `init` and every `map(i)` for `i` in `[0, count)`, combined
  /// by `op` in any order, in the type of `*out`. It may run at once, in the calling warp.
  template <class Map, class Op, class Out>
  __device__ void reduce(std::size_t count, const Map& map, const Op& op,
                         const detail::pointee<const Out>& init, const Out& out,
                         source_location where = source_location::current()) const;

  /// The same over an extent.
  template <class Map, class Op, class Out>
  __device__ void reduce(const extent& items, const Map& map, const Op& op,
                         const detail::pointee<const Out>& init, const Out& out,
                         source_location where = source_location::current()) const;

  /// Forks a reduction into `bins` results. `map(i)` returns a bin and a value, as a cdp::binned or
  /// any pair, and `out[bin]` becomes `init` and all that bin's values. A bin out of range is a
  /// fault.
  template <class Map, class Op, class Out>
  __device__ void reduce_bins(std::size_t count, std::size_t bins, const Map& map, const Op& op,
                              const detail::pointee<const Out>& init, const Out& out,
                              source_location where = source_location::current()) const;

  /// The same over an extent.
  template <class Map, class Op, class Out>
  __device__ void reduce_bins(const extent& items, std::size_t bins, const Map& map, const Op& op,
                              const detail::pointee<const Out>& init, const Out& out,
                              source_location where = source_location::current()) const;

  /// Forks `out[i] = map(i)` for each `i` in `[0, items)`. No `map` may read what another item
  /// writes, so a thread can keep several loads in flight. `out` is a pointer, an iterator, or a
  /// function of `(i, value)`. It may run at once, in the calling warp.
  template <class Items = extent, class Map, class Out>
  __device__ void transform(const Items& items, const Map& map, const Out& out,
                            source_location where = source_location::current()) const;

  /// Forks an exclusive scan: `out[i]` becomes `init` and each `map(j)` for `j` below `i`, combined
  /// in order by `op`, which must be associative. `*total`, if given, becomes the same for all the
  /// items. `map` and `out` are as for `transform`.
  ///
  /// It combines in the type that `out` points to, or else that of `init`. For numbers, that is
  /// the widest of those two, the map's and the total's.
  template <class Items = extent, class Map, class Op, class Out,
            class Init = detail::pointee<const Out>, class Total = std::nullptr_t>
  __device__ void scan(const Items& items, const Map& map, const Op& op, const Init& init,
                       const Out& out, const Total& total = nullptr,
                       source_location where = source_location::current()) const;

  /// Forks the writing of `map(i)`, for each `i` that `keep(i)` accepts, to `out[0]` onwards, in
  /// order. `*count` becomes their number. `map` is called for no other item, and neither function
  /// may read what the call writes.
  template <class Items = extent, class Keep, class Map, class Out, class Count>
  __device__ void select(const Items& items, const Keep& keep, const Map& map, const Out& out,
                         const Count& count,
                         source_location where = source_location::current()) const;

  /// Forks a tree of tasks, which run depth first; see cdp::branch. `*out` becomes `init` and every
  /// task's value, combined by `op` in any order, in the type of `*out`.
  template <class Task, class Op, class Out>
  __device__ void explore(const Task& root, const Op& op, const detail::pointee<const Out>& init,
                          const Out& out, source_location where = source_location::current()) const;

  /// Forks a tree of tasks that join their children's results. `*out` becomes the root's, which has
  /// the same bits on every run.
  template <class Task, class Out>
  __device__ void recurse(const Task& root, const Out& out,
                          source_location where = source_location::current()) const;

  /// Forks up to eight steps, each called once as `step(ctx)` or `step()`, after all the work of
  /// the one before. The last step may be followed by a source_location.
  template <class A, class B = detail::no_step, class C = detail::no_step,
            class D = detail::no_step, class E = detail::no_step, class F = detail::no_step,
            class G = detail::no_step, class H = detail::no_step, class Where = detail::caller>
  __device__ void sequence(const A& a, const B& b = {}, const C& c = {}, const D& d = {},
                           const E& e = {}, const F& f = {}, const G& g = {}, const H& h = {},
                           Where where = source_location::current()) const;

  /// Forks one call of `cudaError_t function(cudaStream_t)`, with an ordered stream of its own, for
  /// up to 14 raw launches and device-runtime calls. Faults if it returns an error, or leaves one.
  template <class Function>
  __device__ void with_stream(const Function& function,
                              source_location where = source_location::current()) const;

  /// Forks a CUB algorithm: `cudaError_t function(void* storage, std::size_t& bytes, cudaStream_t)`
  /// is called for the size of its storage, and again with that storage. These run one at a time.
  template <class Function>
  __device__ void run_cub(const Function& function,
                          source_location where = source_location::current()) const;

  /// Forks `kernel` as a child grid. If its first parameter is a context, it is given its own.
  /// Faults on a shape that the device cannot run, and on an argument that points to memory that
  /// the child cannot reach. A null pointer is a fault too, unless it is written `nullptr` or
  /// `cdp::nullable(pointer)`.
  template <class... Parameters, class... Arguments>
  __device__ void launch(void (*kernel)(Parameters...), const shape& shape,
                         const Arguments&... arguments) const;

  /// The same as `launch`, as a continuation.
  template <class... Parameters, class... Arguments>
  __device__ void then_launch(void (*kernel)(Parameters...), const shape& shape,
                              const Arguments&... arguments) const;

  /// Forks a device-to-device copy, which may run at once, in the calling warp. Only a continuation
  /// may rely on it: `stage` followed by `launch` is a race. Faults on overlap, and on a pointer
  /// that is not to global memory.
  template <class To, class From>
  __device__ void stage(To&& destination, const From& source, std::size_t bytes,
                        source_location where = source_location::current()) const;

  /// The same for `rows` rows of `row_bytes`. A pitch is the bytes from one row's start to the
  /// next.
  template <class To, class From>
  __device__ void stage_2d(To&& destination, std::size_t destination_pitch, const From& source,
                           std::size_t source_pitch, std::size_t row_bytes, std::size_t rows,
                           source_location where = source_location::current()) const;

  /// Forks the writing of `value` to `count` elements, as `stage` forks a copy.
  template <class To>
  __device__ void fill(To&& destination, const detail::pointee<To>& value, std::size_t count,
                       source_location where = source_location::current()) const;

  /// The same for `rows` rows of `row_count` elements. The pitch is in bytes.
  template <class To>
  __device__ void fill_2d(To&& destination, std::size_t pitch, const detail::pointee<To>& value,
                          std::size_t row_count, std::size_t rows,
                          source_location where = source_location::current()) const;

  /// This context, with another engine for the copies and fills that are called on the result.
  [[nodiscard]] __device__ context with_engine(copy_engine engine) const {
    detail::task_site site = site_;
    site.mode.engine = engine;
    return context(site);
  }

  /// Uninitialised workspace memory, valid until the executor's next run starts. Null if the
  /// workspace is full, which is a fault.
  template <class T>
  [[nodiscard]] __device__ T* allocate(std::size_t count,
                                       source_location where = source_location::current()) const;

  /// The same from an arena, where it stays until the arena is reset or destroyed.
  template <class T>
  [[nodiscard]] __device__ T* allocate(const arena_view& arena, std::size_t count,
                                       source_location where = source_location::current()) const;

  /// Workspace memory that is valid only through this wave, its continuation wave, and all that
  /// those two fork. It is then used again, so a loop does not grow.
  template <class T>
  [[nodiscard]] __device__ T* scratch(std::size_t count,
                                      source_location where = source_location::current()) const;

  /// The value given to the run by `executor::with_input`. If there is none of type `T`, this
  /// faults and ends the calling thread.
  template <class T>
  [[nodiscard]] __device__ const T& input(source_location where = source_location::current()) const;

  /// Stops the run after the current wave; the host finds `code` in `error::user_code()`.
  /// The call returns.
  __device__ void fail(int code, source_location where = source_location::current()) const;

  // For calls that fit none of the above: each stops the compiler, and says what to write.
  using of_verbs::allocate;
  using of_verbs::fill;
  using of_verbs::fill_2d;
  using of_verbs::input;
  using of_verbs::launch;
  using of_verbs::reduce;
  using of_verbs::reduce_bins;
  using of_verbs::scan;
  using of_verbs::scratch;
  using of_verbs::select;
  using of_verbs::sequence;
  using of_verbs::spawn;
  using of_verbs::spawn_blocks;
  using of_verbs::stage;
  using of_verbs::stage_2d;
  using of_verbs::then;
  using of_verbs::then_blocks;
  using of_verbs::then_launch;
  using of_verbs::transform;

 private:
  friend __device__ const detail::task_site& site_of(const context& ctx) { return ctx.site_; }

  detail::task_site site_;
};

}  // namespace cdp
