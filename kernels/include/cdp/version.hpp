// cdpkit's version. The top CMakeLists.txt holds it, and writes it here when it configures.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if.

/// The first number of the version.
#define CDP_VERSION_MAJOR 0

/// The second.
#define CDP_VERSION_MINOR 2

/// The third.
#define CDP_VERSION_PATCH 0

// NOLINTEND(modernize-macro-to-enum)

/// All three as text.
#define CDP_VERSION_STRING "0.2.0"

/// All three as one number, which rises with each release: 1.2.3 would be 10203.
#define CDP_VERSION (CDP_VERSION_MAJOR * 10000 + CDP_VERSION_MINOR * 100 + CDP_VERSION_PATCH)
