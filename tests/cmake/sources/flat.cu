// Device code that needs nothing from cudadevrt.
__global__ void flat() {}
