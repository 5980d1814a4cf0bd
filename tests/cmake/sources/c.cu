#include "part.cuh"

extern "C" int c() { return run_part<'c'>(); }
