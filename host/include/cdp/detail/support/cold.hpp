#pragma once

// For functions that build errors or run once. Optimising all their string handling would be much
// of the time to compile a user's file.
#if defined(__clang__)
#define CDP_DETAIL_COLD __attribute__((cold))
#elif defined(__GNUC__)
#define CDP_DETAIL_COLD __attribute__((cold, optimize("O0")))
#else
#define CDP_DETAIL_COLD
#endif

// For those that spend their time in CUDA, and would be compiled again into each run's code.
#if defined(__GNUC__)
#define CDP_DETAIL_APART __attribute__((noinline))
#else
#define CDP_DETAIL_APART
#endif
