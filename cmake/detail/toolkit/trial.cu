// Compiled and device-linked at configure time, to ask this toolkit what it can link.
__global__ void cdp_trial_child() {}

extern "C" __global__ void cdp_trial_parent(char* bytes) {
  cudaMemcpyAsync(bytes, bytes + 1, 1, cudaMemcpyDeviceToDevice, nullptr);
  cudaMemsetAsync(bytes, 0, 1, nullptr);
  cdp_trial_child<<<1, 1>>>();
}

// The linker may leave out a kernel that the host never names.
void cdp_trial_start(char* bytes) { cdp_trial_parent<<<1, 1>>>(bytes); }
