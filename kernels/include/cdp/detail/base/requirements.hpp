// What device code needs of its compiler. It comes first, so that these messages do.
#pragma once

#include <cdp/version.hpp>

#if !defined(__CUDACC__)
#error "cdpkit's device library is CUDA C++: include it from a .cu file, or use <cdp/memory.hpp>."
#elif defined(__NVCC__) && __CUDACC_VER_MAJOR__ < 12
#error "cdpkit needs the device runtime of CUDA 12.0 or later (CDP2): use a later nvcc."
#elif defined(__CUDACC_RTC__) && (!defined(__CUDACC_RDC__) || __cplusplus < 201703L)
#error "cdpkit needs options of NVRTC: give it -std=c++17 -rdc=true -default-device."
#elif !defined(__CUDACC_RDC__) && !defined(__CLANG_RDC__)
#error "cdpkit needs relocatable device code: link cdp::cdp, or use nvcc -std=c++17 -rdc=true."
#elif __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "cdpkit needs C++17: link cdp::cdp, or use nvcc -std=c++17 -rdc=true."
#elif defined(CUDA_FORCE_CDP1_IF_SUPPORTED)
#error "cdpkit needs CDP2: remove -DCUDA_FORCE_CDP1_IF_SUPPORTED, and wait with cdp::synchronize()."
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "cdpkit's device library needs sm_70 or later: remove older architectures from the build."
#endif

#if defined(__CUDACC_RTC__)
// No macro tells of this option, and generic lambdas need it. NVRTC shows the line that it refuses.
inline void cdpkit_needs_the_option_default_device() {}
#endif
