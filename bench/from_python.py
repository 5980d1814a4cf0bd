"""Times the Python package, beside the C++ of cdp-bench; see docs/performance.md. It needs CuPy
and PyTorch."""

import argparse
import functools
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy as np
import torch

import cdpkit

STAGING = """
#include <cdp/device.cuh>
__global__ void child(float* staged, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) staged[i] *= 2;
}
__global__ void parent(cdp::context ctx, float* staged, const float* source, const int* count) {
  ctx.stage(staged, source, *count * sizeof(float));
  ctx.then_launch(child, cdp::cover(*count, 256), staged, *count);
}
"""

# The work of cdp-bench's overhead/call and loop/ cases.
CASES = """
#include <cdp/device.cuh>
__global__ void count_call(cdp::context, unsigned* count, const unsigned*, const unsigned*) {
  ++*count;
}
__global__ void copy_rows(cdp::context ctx, const unsigned* offset, const float* in, float* out) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned begin = offset[row];
  ctx.spawn(offset[row + 1] - begin,
            [in = in + begin, out = out + begin](std::size_t j) { out[j] = in[j]; });
}
"""


def load_seconds(source: str, cache: str) -> float:
    """From the source to a kernel that can run, in a process that has only started CUDA."""
    code = (
        "import sys, time, cdpkit\n"
        "gpu, start = cdpkit.Executor(), time.perf_counter()\n"
        "options = {'no_cache': True}\n"  # NVRTC has one of its own.
        "kernel = cdpkit.Module(sys.argv[1], cache=sys.argv[2], options=options)['parent']\n"
        "print(time.perf_counter() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", code, source, cache]))


def median_ms(work: Callable[[], None], runs: int) -> float:
    """As cdp-bench times: events around the call, from an idle GPU."""
    start, stop = cupy.cuda.Event(), cupy.cuda.Event()
    times = []
    for _ in range(runs + 1):
        cupy.cuda.Device().synchronize()
        start.record()
        work()
        stop.record()
        stop.synchronize()
        times.append(cupy.cuda.get_elapsed_time(start, stop))
    return float(statistics.median(times[1:]))


def pareto_offsets(rows: int) -> Any:
    """Those of bench/common/rows.hpp."""
    bits: Any = 1 + np.arange(1, rows + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    uniform = (((bits ^ bits >> 31) >> 11) + 1) * 2.0**-53
    lengths = np.minimum(1e7, 32 / uniform ** (1 / 1.1)).astype(np.uint32)
    return np.concatenate([[0], lengths.cumsum()]).astype(np.int32)


def time_cases(library: str, wrap: Callable[[Any], Any], in_cpp: Callable[[str], float]) -> None:
    rows, calls = 1 << 18, 200
    module = cdpkit.Module(CASES)
    count_call, copy_rows = module["count_call"], module["copy_rows"]
    offset = cupy.asarray(pareto_offsets(rows))
    source = cupy.random.default_rng(1).random(int(offset[-1]), dtype="float32")
    out, count = cupy.full_like(source, -1), cupy.zeros(1, "int32")
    three, ragged = [wrap(count)] * 3, [wrap(each) for each in (offset, source, out)]
    cupy.cuda.Device().synchronize()
    # In a stream of its own, as cdp-bench is.
    with (
        cupy.cuda.Stream() as stream,
        torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)),
        cdpkit.Executor(stream=stream) as gpu,
    ):
        figures = {
            "overhead/call": median_ms(lambda: gpu.run(count_call, 1, 1, *three), calls),
            "loop/pareto-1.1": median_ms(lambda: gpu.run(copy_rows, rows // 128, 128, *ragged), 15),
        }
    if count[0] != calls + 1 or not (out == source).all():
        sys.exit(f"The results with {library} are wrong.")
    for case, ms in figures.items():
        print(f"{case}, {library}: {1000 * ms:.1f} us; C++ {1000 * in_cpp(case):.1f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cdp_bench", help="the program, such as build/bin/cdp-bench")
    program = parser.parse_args().cdp_bench

    @functools.cache
    def in_cpp(case: str) -> float:
        with tempfile.NamedTemporaryFile() as file:
            subprocess.run(
                [program, "--filter", case, "--json", file.name], capture_output=True, check=True
            )
            results = json.loads(Path(file.name).read_text())["results"]
        return float(next(each["ms"] for each in results if each["variant"] == "cdpkit"))

    with tempfile.TemporaryDirectory() as cache:
        print(f"a first module, with an empty cache: {load_seconds(STAGING, cache):.2f} s")
        print(f"another module: {load_seconds(STAGING + ' ', cache):.2f} s")
        print(f"from the cache: {load_seconds(STAGING, cache):.3f} s")
    time_cases("CuPy", lambda array: array, in_cpp)
    time_cases("PyTorch", torch.from_dlpack, in_cpp)


if __name__ == "__main__":
    main()
