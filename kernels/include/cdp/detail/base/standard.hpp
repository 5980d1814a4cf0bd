// All that device code takes from the standard library and the CUDA runtime. NVRTC has no such
// headers: it declares the runtime itself, and libcu++ stands in for the rest.
#pragma once

#if defined(__CUDACC_RTC__)
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>

// libcu++'s is no constant.
#undef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

// A name that is declared in std itself, as by CuPy's headers, hides these and does not clash.
namespace std {
using namespace ::cuda::std;
}
#else
#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>
#include <utility>
#endif
