// The macros of <windows.h> that are ordinary words, as a user's file may have them.
#pragma once

// First, what cdpkit includes from others. On Windows these allow for the macros, and here need
// not.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#endif
#if defined(__CUDACC__)
#include <thrust/device_ptr.h>
#endif

// The real two often compile, and then evaluate an argument twice. These never do.
#define min(a, b) the macro min was expanded
#define max(a, b) the macro max was expanded

#define small char
#define hyper long long
#define interface struct
#define near
#define far
#define pascal
#define cdecl
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define ERROR 0
#define DELETE 0x10000L
