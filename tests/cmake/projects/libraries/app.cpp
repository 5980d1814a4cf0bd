#include <cuda_runtime.h>

#include <cdp/memory.hpp>

void from_static(int* sum);
void from_second_static(int* sum);
void from_first_shared(int* sum);
void from_second_shared(int* sum);

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test, with the message.
int main() {
  if (cdp::why_no_gpu()) return 77;
  int* sum = nullptr;
  cdp::check(cudaMallocHost(&sum, sizeof(int)));
  *sum = 0;
  from_static(sum);
  from_first_shared(sum);
  from_second_shared(sum);
  if (*sum != 1000 * (1 + 2 + 3) + 3) return 1;
  *sum = 0;
  from_second_static(sum);
  return *sum == 1000 * 4 + 1 ? 0 : 1;
}
