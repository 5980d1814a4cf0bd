// Where a failed CDP_CHECK goes.
//
// A check has no context, so it finds its log through a `__device__` pointer. Each file has its
// own, and registers it, so that checks also work in shared libraries and in code that is not
// relocatable.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cdp/detail/base/fences.cuh>
#include <cdp/detail/base/ptx.cuh>
#include <cdp/detail/report/copy_path.cuh>
#include <vector>

#if defined(__NVCC__) && defined(__GLIBC__)
// What `assert` calls. The headers do not declare it under NDEBUG.
extern "C" __host__ __device__ void __assert_fail(const char*, const char*, unsigned,
                                                  const char*) noexcept;
#endif

namespace cdp::detail {

constexpr unsigned max_check_reports = 64;

/// The first failure of one check. It is in mapped pinned memory, so that it outlives the crash
/// that often follows.
struct check_report {
  unsigned posted;
  int line;
  uint3 block;
  uint3 thread;
  char file[512];
  char expression[512];
};

/// In device memory, where a million failing threads can count quickly.
struct check_log {
  check_report* reports;
  u64 keys[max_check_reports];
  unsigned is_written[max_check_reports];
  u64 counts[max_check_reports + 1];  // The last is for checks that found no room.
};

__device__ __noinline__ inline void note_failed_check(check_log* log, const char* expression,
                                                      const char* file, int line) {
  if (log == nullptr) {
#if defined(__NVCC__) && defined(__GLIBC__)
    __assert_fail(expression, file, line, "CDP_CHECK, with no cdp::testing::device_checks");
#else
    __trap();
#endif
  }
  // Equal strings may share an address, so the file and the line are part of the key.
  const u64 key =
      (reinterpret_cast<u64>(expression) * 0x9e3779b97f4a7c15ULL + reinterpret_cast<u64>(file)) *
              0xd6e8feb86659fd93ULL +
          2ULL * line |
      1;
  unsigned slot = 0;
  u64 owner = 0;
  for (; slot < max_check_reports; ++slot) {
    owner = load_fresh(&log->keys[slot]);
    if (owner == 0) owner = atomicCAS(&log->keys[slot], 0, key);
    if (owner == 0 || owner == key) break;
  }
  atomicAdd(&log->counts[slot], 1ULL);
  if (slot == max_check_reports) return;

  check_report& report = log->reports[slot];
  unsigned* is_written = &log->is_written[slot];
  if (owner == 0) {
    report.line = line;
    report.block = blockIdx;
    report.thread = threadIdx;
    copy_path(report.file, file);
    copy_path(report.expression, expression);
    fence_system();
    store_fresh(&report.posted, 1);
    fence_system();
    store_fresh(is_written, 1);
  }
  // A thread that went on and crashed would end the writer too.
  while (load_fresh(is_written) == 0) __nanosleep(1000);
}

__device__ __forceinline__ bool is_true(bool value, check_log* const& log, const char* expression,
                                        const char* file, int line) {
  if (!value) note_failed_check(log, expression, file, line);
  return value;
}

/// Lists one file's pointer, for as long as that file is loaded.
class check_pointer_entry {
 public:
  using setter = cudaError_t (*)(check_log*);

  explicit check_pointer_entry(setter set) : set_(set) { all().push_back(set); }
  check_pointer_entry(const check_pointer_entry&) = delete;
  check_pointer_entry& operator=(const check_pointer_entry&) = delete;
  ~check_pointer_entry() { all().erase(std::find(all().begin(), all().end(), set_)); }

  /// One list for the whole process, also where symbols are hidden by default.
#if defined(__GNUC__)
  __attribute__((visibility("default")))
#endif
  static std::vector<setter>& all() {
    static std::vector<setter> setters;
    return setters;
  }

 private:
  setter set_;
};

static __device__ check_log* file_check_log;

static cudaError_t set_file_check_log(check_log* log) {
  return cudaMemcpyToSymbol(file_check_log, static_cast<const void*>(&log), sizeof(void*));
}

static const check_pointer_entry file_check_entry(set_file_check_log);

}  // namespace cdp::detail
