#include "part.cuh"

extern "C" int b() { return run_part<'b'>(); }
