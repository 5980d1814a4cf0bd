// The device library: cdp::context and its verbs. <cdp/cdp.cuh> adds the executor.
#pragma once

#if !defined(__CUDACC__)
#error "cdpkit's device library is CUDA C++: include it from a .cu file, or use <cdp/memory.hpp>."
#elif !defined(__CUDACC_RDC__) && !defined(__CLANG_RDC__)
#error "cdpkit needs relocatable device code: link cdp::cdp in CMake, or pass nvcc -rdc=true."
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "cdpkit's device library needs sm_70 or later: remove older architectures from the build."
#endif

#include <cdp/context.cuh>
#include <cdp/detail/verbs.cuh>
#include <cdp/shape.cuh>
