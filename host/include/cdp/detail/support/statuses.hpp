// What CUDA's statuses mean for a program, and what to do about those with one usual cause.
#pragma once

#include <cuda_runtime_api.h>

#include <cdp/detail/support/cold.hpp>
#include <string>

namespace cdp::detail {

/// The errors after which every call in the process fails.
inline bool is_sticky(cudaError_t status) {
  // By number, because older toolkits lack some of the names.
  for (const int sticky : {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}) {
    if (static_cast<int>(status) == sticky) return true;
  }
  return false;
}

/// Those that work on the GPU causes, and whichever call comes next reports.
inline bool is_asynchronous(cudaError_t status) {
  return is_sticky(status) || status == cudaErrorECCUncorrectable ||
         status == cudaErrorNvlinkUncorrectable;
}

/// A process that cannot reach the MPS daemon runs without it.
constexpr const char* mps_remedy =
    "Set CUDA_MPS_PIPE_DIRECTORY to an empty folder to run outside MPS, which needs the GPU in its "
    "default compute mode; or have its owner stop nvidia-cuda-mps-control.";

constexpr const char* watchdog_remedy =
    "Split long work into shorter runs, use a GPU that drives no display, or relax the watchdog: "
    "TdrDelay on Windows, or the option Interactive of the X server.";

CDP_DETAIL_COLD inline std::string sticky_advice(cudaError_t status) {
  if (!is_sticky(status)) return "";
  const std::string sticky =
      " This error is sticky: the process must restart before it can use CUDA again. ";
  if (status == cudaErrorLaunchTimeout) {
    return sticky +
           "A display's watchdog ended a kernel that ran too long "
           "(cudaDevAttrKernelExecTimeout). " +
           watchdog_remedy;
  }
  if (status == cudaErrorMpsClientTerminated) return sticky + "The MPS server ended this client.";
  return sticky + "Run it under compute-sanitizer to find the kernel and the line.";
}

/// For a call's own error. `usual` is that call's remedy, which these statuses would make untrue.
CDP_DETAIL_COLD inline std::string remedy_for(cudaError_t status, const std::string& usual) {
  switch (status) {
    case cudaErrorCdpNotSupported:
      return std::string("CUDA allows no dynamic parallelism here, most likely because of MPS. ") +
             mps_remedy;
    case cudaErrorCdpVersionMismatch:
      return "Some code is built for the old dynamic parallelism (CDP1), which cannot be mixed "
             "with the new, or run on sm_90 and later. Build it without "
             "CUDA_FORCE_CDP1_IF_SUPPORTED, and wait with cdp::synchronize().";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureImplicit:
    case cudaErrorCapturedEvent:
      return "A stream is being captured in a CUDA graph, which rules this call out. Make it "
             "before the capture, or after it.";
    case cudaErrorStreamCaptureInvalidated:
      return "An earlier call has ruined the capture of a CUDA graph. End that capture, and begin "
             "it again without that call.";
    default: return usual;
  }
}

}  // namespace cdp::detail
