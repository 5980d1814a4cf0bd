#include <cdp/memory.hpp>

static_assert(__cplusplus >= 201703L);

extern "C" int a() { return cdp::why_no_gpu() ? 77 : 0; }
