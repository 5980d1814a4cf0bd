#pragma once

// For functions that build errors or run once. Inlining all their string handling would be much
// of the time to compile a user's file.
#if defined(__GNUC__)
#define CDP_DETAIL_COLD __attribute__((cold))
#else
#define CDP_DETAIL_COLD
#endif
