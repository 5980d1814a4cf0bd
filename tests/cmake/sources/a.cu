#include "part.cuh"

extern "C" int a() { return run_part<'a'>(); }
