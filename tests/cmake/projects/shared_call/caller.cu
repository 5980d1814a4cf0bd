#include <maths.cuh>

__global__ void scale(int* values) { values[0] = maths::twice(values[0]); }

int main() {}
