// It sees twice(), and calls only what it can reach.
#include <maths.cuh>

__global__ void scale(int* values) { values[0] = maths::half(/* not twice() */ values[0]); }

int main() { return maths::thrice(0); }
