// The functions that take longest to compile are declared apart from their definitions. By default
// each file has both. But CMake compiles the definitions once for a target, in a source that sets
// CDP_DETAIL_IS_RUNTIME, and gives all its CUDA sources CDP_DETAIL_HAS_RUNTIME.
//
// A shared library has its own kernels and often its own CUDA runtime, so it must call its own copy
// of these: they are static, or hidden. They are weak because several targets may meet in one link.
#pragma once

#if !defined(CDP_DETAIL_HAS_RUNTIME)
// Templates, so that a file that starts no run compiles no kernel.
#define CDP_DETAIL_DECLARED \
  template <class = void>   \
  static
#define CDP_DETAIL_DEFINED \
  template <class>         \
  static
#else
#define CDP_DETAIL_DECLARED __attribute__((visibility("hidden")))
#if defined(CDP_DETAIL_IS_RUNTIME)
#define CDP_DETAIL_DEFINED __attribute__((weak))
#endif
#endif
