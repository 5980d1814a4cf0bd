"""Kernels, programs and trees on the GPU, and their faults."""

import json
import subprocess
import sys

import numpy as np
import pytest

import cdpkit

from .conftest import KERNELS


def test_staging(gpu, module, library):
    source = np.arange(100_000, dtype=np.float32)
    staged = library.to_gpu(np.zeros_like(source))
    count = library.to_gpu(np.array([70_001], np.int32))
    gpu.run(module["parent"], 1, 1, staged, library.to_gpu(source), count)
    gpu.wait()
    assert np.array_equal(library.to_host(staged), np.where(source < 70_001, 2 * source, 0))


def test_a_program(gpu, module, library):
    values = library.to_gpu(np.full(1 << 16, 1000, np.float32))
    gpu.run_program(module["shrink"], values, 1 << 16)
    gpu.wait()
    assert np.all(library.to_host(values) == 1)


def test_a_tree(gpu, module, library):
    count = library.to_gpu(np.zeros(1, np.int32))
    gpu.run(module["count_queens"], 1, 1, 10, count)
    gpu.wait()
    assert library.to_host(count)[0] == 724
    assert gpu.statistics().tree_tasks == 35539


def test_a_fault_arrives_with_its_line_and_the_executor_runs_on(gpu, module, library, line_of):
    values = library.to_gpu(np.zeros(2000, np.float32))
    gpu.run(module["overlaps"], 1, 1, values)
    line = line_of("void overlaps")
    with pytest.raises(cdpkit.Error, match=f"stage at kernels.cu:{line} .*overlap") as raised:
        gpu.wait()
    assert (raised.value.kind, raised.value.file, raised.value.line) == (
        "bad_pointer",
        str(KERNELS),
        line,
    )
    gpu.run(module["untyped"], 1, 1, values, np.float32(2.5))
    gpu.wait()
    assert list(library.to_host(values)[:4]) == [2.5, 2.5, 2.5, 0]


def test_a_failure_has_its_code_and_wave(gpu, module, line_of):
    gpu.run(module["fails"], 1, 1, 17)
    with pytest.raises(cdpkit.Error) as raised:
        gpu.wait()
    error = raised.value
    assert (error.kind, error.user_code, error.wave, error.sticky) == ("user_failure", 17, 1, False)
    assert error.line == line_of("next.fail")


def test_a_crash_is_sticky_and_names_the_python_line(module, tmp_path):
    (tmp_path / "crash.py").write_text(
        "import cdpkit, pathlib, sys\n"
        "gpu, module = cdpkit.Executor(), cdpkit.Module(pathlib.Path(sys.argv[1]))\n"
        "gpu.run(module['crashes'], 1, 1, None)\n"
        "try: gpu.wait()\n"
        "except cdpkit.Error as error: print(error.sticky, error.line, error.file)\n"
    )
    command = [sys.executable, tmp_path / "crash.py", KERNELS]
    printed = subprocess.check_output(command, text=True, timeout=120)
    assert printed == f"True 3 {tmp_path / 'crash.py'}\n"


@pytest.mark.parametrize("options", [{}, {"strict": True, "seed": 3}, {"trace": True}])
def test_instances_records_and_large_tasks(module, cupy, options):
    line = np.dtype([("sign", "i1"), ("slope", "f8"), ("count", "i4")], align=True)
    words, reals = cupy.zeros(3, "i4"), cupy.zeros(4)
    ones, total = cupy.ones(5000, "f4"), cupy.zeros((), "f4")
    with cdpkit.Executor(**options) as gpu:
        gpu.run(module["large_tasks"], 1, 1, words)
        gpu.run(module["add<unsigned>"], 1, 1, words, 3, 10)
        gpu.run(module["draw"], 1, 1, reals, np.array((-1, 0.5, 3), line), True, None)
        gpu.run(module["add<double>"], 1, 1, reals, np.int8(4), 1)
        gpu.run_program(module["sums::total<float>"], ones, 5000, total)
    assert words.tolist() == [11, 12, 13]
    assert reals.tolist() == [2, 1.5, 1, 1]
    assert total == 5000


def test_a_shape_has_three_dimensions_and_shared_memory(gpu, module, cupy):
    out = cupy.zeros(2, "u4")
    gpu.run(module["place"], (2, 3), [4, 1, 5], out, shared_bytes=4096)
    assert out.tolist() == [120, 305]


def test_two_modules_take_turns_and_outlive_their_names(gpu, module, cupy):
    source = "#include <cdp/device.cuh>\n__global__ void twice(cdp::context ctx, double* x) {"
    source += "ctx.then(4, [=](std::size_t i) { x[i] *= 2; }); }"
    values = cupy.zeros(4)
    for _ in range(3):
        gpu.run(module["add<double>"], 1, 1, values, 4, 1)
        gpu.run(cdpkit.Module(source)["twice"], 1, 1, values)
    assert values.tolist() == [14] * 4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda gpu, module: module["absent"], "found nothing. The module has .*count_queens"),
        (lambda gpu, module: module["add<float>"], "must be named when it is compiled"),
        (lambda gpu, module: module["child"], "Give it a cdp::context"),
        (lambda gpu, module: gpu.run("fails", 1, 1, 0), r"from module\[name\]"),
        (lambda gpu, module: gpu.run(module["endless_program"], 1, 1), "with run_program"),
        (lambda gpu, module: gpu.run_program(module["fails"], 0), "which is a kernel"),
        (lambda gpu, module: gpu.run(module["fails"], 1, 1), "given 0 arguments, and takes 1"),
        (
            lambda gpu, module: gpu.run(module["fails"], 0, 1, 0),
            "grid is 0. Give an integer from 1",
        ),
        (lambda gpu, module: gpu.run(module["fails"], 1, (1, 1, 1, 1), 0), "4 dimensions"),
        (lambda gpu, module: gpu.run(module["fails"], 1, 2048, 0), "test_runs.py.*2048"),
        (lambda gpu, module: gpu.take_trace(), "records nothing"),
        (lambda gpu, module: cdpkit.Executor(device=99), "no GPU 99"),
    ],
)
def test_a_wrong_call_starts_nothing(gpu, module, call, words):
    with pytest.raises(cdpkit.Error, match=words):
        call(gpu, module)
    gpu.wait()  # `fails` would have raised here.


def test_a_module_for_another_gpu_is_refused(gpu, module):
    other = "sm_80" if not module.architecture.startswith("sm_8") else "sm_90"
    with pytest.raises(cdpkit.Error, match="this GPU's own architecture"):
        cdpkit.Module("__global__ void k() {}", architecture=other)["k"]


def test_wrong_arrays_of_real_libraries_are_named(gpu, module, cupy, torch):
    good = cupy.zeros(8, "f4")
    for wrong, words in [
        (good[::2], "not contiguous"),
        (cupy.zeros(8), "array of float64"),
        (torch.zeros(8), "a torch.Tensor in host memory"),
        (torch.zeros(8).pin_memory(), "in host memory"),
        (torch.zeros(2, 4, device="cuda").t(), "not contiguous"),
        (torch.zeros(8, device="cuda", dtype=torch.bfloat16), "bfloat16"),
        (torch.zeros(8, device="cuda", dtype=torch.cfloat).conj(), "resolve_conj"),
        (torch.zeros(8, device="cuda").to_sparse(), "cannot be read"),
    ]:
        with pytest.raises(cdpkit.ArgumentError, match=f"^Argument 2 of parent.*{words}"):
            gpu.run(module["parent"], 1, 1, good, wrong, cupy.zeros(1, "i4"))


def test_the_options_take_effect(module, cupy):
    with cdpkit.Executor(max_waves=10) as gpu:
        gpu.run(module["endless"], 1, 1)
        with pytest.raises(cdpkit.Error) as raised:
            gpu.wait()
    assert raised.value.kind == "too_many_waves"

    source, count = cupy.ones(1000, "f4"), cupy.array([1000], "i4")
    for engine, copies in (("runtime", (1, 0)), ("kernel", (0, 1))):
        workspace = cupy.zeros(1 << 18, "i4")
        with cdpkit.Executor(engine=engine, workspace=workspace, child_deadline=2) as gpu:
            gpu.run(module["parent"], 1, 1, cupy.empty_like(source), source, count)
            gpu.wait()
            assert (gpu.statistics().runtime_copies, gpu.statistics().kernel_copies) == copies
        assert workspace.any()
    with pytest.raises(cdpkit.ArgumentError, match="has 1048576 bytes"):
        cdpkit.Executor(workspace=workspace, workspace_bytes=1 << 21)
    with pytest.raises(cdpkit.ArgumentError, match="between 256 KiB"):
        cdpkit.Executor(workspace_bytes=1)
    with pytest.raises(cdpkit.ArgumentError, match="deadline"):
        cdpkit.Executor(child_deadline=0)
    with pytest.raises(cdpkit.ArgumentError, match="closed"):
        gpu.wait()


def test_a_trace_names_both_languages_and_leaves_the_fault(module, cupy, line_of):
    gpu = cdpkit.Executor(trace=True)
    gpu.run(module["count_queens"], 1, 1, 6, cupy.zeros(1, "u4"))
    gpu.run_program(module["sums::total<float>"], None, 0, None)
    trace = gpu.take_trace()
    root, tree = (wave.children[0] for wave in trace.waves[:2])
    assert trace.sites[root.site].file == __file__
    site = trace.sites[tree.site]
    assert (site.verb, site.line, site.body) == ("explore", line_of("ctx.explore"), "queens")
    assert (tree.engine, tree.items) == ("tree", 153)
    assert "explore" in trace.to_summary()
    assert json.loads(trace.to_chrome_json())["traceEvents"]
    with pytest.raises(cdpkit.Error, match="code 4"):
        gpu.close()


@pytest.mark.parametrize(
    "names", [["__cuda_array_interface__"], ["__dlpack__", "__dlpack_device__"]]
)
def test_an_array_with_one_protocol_alone(gpu, module, cupy, names):
    def only(array):
        return type("Only", (), {name: getattr(array, name) for name in names})()

    values = cupy.zeros((2, 2))
    gpu.run(module["add<double>"], 1, 1, only(values), 4, 3)
    gpu.wait()
    assert values.tolist() == [[3, 3], [3, 3]]
    with pytest.raises(cdpkit.ArgumentError, match="not contiguous"):
        gpu.run(module["add<double>"], 1, 1, only(values.T), 4, 3)
