#if defined(__CUDACC_RDC__)
#error "A target that does not link cdpkit must not get relocatable device code."
#endif

__global__ void bystander() {}
