// NVTX ranges around host calls. They cost a test of a null pointer unless a profiler is attached.
#pragma once

#include <cdp/detail/support/cold.hpp>
#include <cdp/detail/support/linkage.hpp>

// Not on Windows, where NVTX would bring <windows.h> and its macros into users' code. Not for the
// device either, for the time to compile.
#if defined(CDP_DETAIL_DEFINED) && \
    __has_include(<nvtx3/nvToolsExt.h>) && !defined(NVTX_DISABLE) && !defined(_WIN32) && \
    !defined(__CUDA_ARCH__)
#define CDP_DETAIL_HAS_NVTX 1
// CUDA 12 also has NVTX 2, with the same calls. The two clash, so whichever comes first serves.
#if !defined(NVTOOLSEXT_H_)
// It runs once, and optimising it would take a tenth of the time to compile a small file.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" CDP_DETAIL_COLD __attribute__((visibility("hidden"))) void
nvtxSetInitFunctionsToNoops_v3(int);
// NOLINTEND(readability-identifier-naming)
#include <nvtx3/nvToolsExt.h>
#define NVTOOLSEXT_H_
#endif
#else
#define CDP_DETAIL_HAS_NVTX 0
#endif

namespace cdp::detail {

CDP_DETAIL_DECLARED CDP_DETAIL_APART void push_range(const char* name) noexcept;
CDP_DETAIL_DECLARED CDP_DETAIL_APART void pop_range() noexcept;

#if defined(CDP_DETAIL_DEFINED)
CDP_DETAIL_DEFINED void push_range([[maybe_unused]] const char* name) noexcept {
#if CDP_DETAIL_HAS_NVTX
  nvtxRangePushA(name);
#endif
}

CDP_DETAIL_DEFINED void pop_range() noexcept {
#if CDP_DETAIL_HAS_NVTX
  nvtxRangePop();
#endif
}
#endif

class profiler_range {
 public:
  explicit profiler_range(const char* name) noexcept { push_range(name); }
  profiler_range(const profiler_range&) = delete;
  profiler_range& operator=(const profiler_range&) = delete;
  ~profiler_range() { pop_range(); }
};

}  // namespace cdp::detail

#undef CDP_DETAIL_HAS_NVTX
