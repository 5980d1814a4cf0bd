// The raw form. The block's NULL stream orders the copy before the child. Errors stay on the
// device unless they are carried back by hand, and an empty grid is one of them.
#include "staging.cuh"

namespace {

__global__ void child(unsigned* staged, unsigned length) { square_item(staged, length); }

__global__ void parent(buffers job, cudaError_t* status) {
  const unsigned length = message_length(job);
  if (threadIdx.x != 0) return;
  *status = cudaSuccess;
  if (length == 0) return;
  *status = cudaMemcpyAsync(job.staged, job.source, length * sizeof(unsigned),
                            cudaMemcpyDeviceToDevice, nullptr);
  if (*status != cudaSuccess) return;
  child<<<(length - 1) / block_threads + 1, block_threads>>>(job.staged, length);
  *status = cudaGetLastError();
}

}  // namespace

cudaError_t stage_raw(const buffers& job, cudaError_t* device_status) {
  parent<<<1, block_threads>>>(job, device_status);
  cudaError_t on_host = cudaGetLastError();
  cudaError_t on_device = cudaSuccess;
  if (on_host == cudaSuccess) {
    on_host = cudaMemcpy(&on_device, device_status, sizeof on_device, cudaMemcpyDeviceToHost);
  }
  return on_host != cudaSuccess ? on_host : on_device;
}
