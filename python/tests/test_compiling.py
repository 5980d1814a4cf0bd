"""Compiling and linking, which need no GPU."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import cdpkit

from .conftest import KERNELS

ROOT = Path(__file__).parents[2]
HEADER = "#include <cdp/device.cuh>\n"


def compiled(source, **options):
    return cdpkit.Module(source, **{"architecture": "sm_90", **options})


def test_every_header_and_verb_compiles_and_links_with_cudadevrt():
    folder = ROOT / "kernels" / "include"
    headers = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.*"))
    headers.remove("cdp/module_runtime.cuh")  # Every module has it.
    assert len(headers) > 100
    source = HEADER + "".join(f"#include <{header}>\n" for header in headers)
    source += '#include "verbs.cu"\n'
    source += "__device__ void calls(cdp::team team, every_call all) { all(team); }\n"
    folders = [ROOT / "tests/cmake/projects/every_verb"]
    module = compiled(source, include_dirs=folders, programs=["calls"])
    assert module.log == ""
    assert module.image.startswith(b"\x7fELF")
    for symbol in (b"every_verb", b"run_function", b"run_crew", b"memcpy_3d_device"):
        assert symbol in module.image


def test_a_file_compiles_for_a_named_architecture():
    module = compiled(KERNELS, architecture=80, instances="add<float>", programs="shrink")
    assert module.architecture == "sm_80"
    assert b"-arch sm_80" in module.image
    assert b"_Z3addIfE" in module.image


def test_defines_and_options_reach_the_compiler():
    source = HEADER + "static_assert(N == 4 && ON == 1 && BARE == 1 && __cplusplus > 201703L);"
    assert compiled(source, defines={"N": 4, "ON": True, "BARE": None}, options={"std": "c++20"})


def test_a_warning_is_in_the_log_also_from_the_cache():
    source = "__global__ void k() { int unused; }"
    assert ['"unused"' in compiled(source).log for _ in range(2)] == [True, True]


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("\n__global__ void k() { oops(); }", 2, '"oops" is undefined'),
        ("\n\n#include <absent.h>\n", 3, 'source file "absent.h"'),
        (
            HEADER + "__global__ void k(cdp::context ctx) {\n  ctx.then(4, [ctx](int) {});\n}",
            3,
            "may not capture a cdp::context",
        ),
    ],
)
def test_an_error_has_the_users_line(source, line, words):
    with pytest.raises(cdpkit.CompileError) as raised:
        compiled(source, name="mine.cu")
    error = raised.value
    assert (error.file, error.line) == ("mine.cu", line)
    first_line = str(error).splitlines()[0]
    assert first_line.startswith(f"mine.cu:{line} did not compile")
    assert words in first_line
    assert words in error.log


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [("\n\nnonsense\n;", 3, "nonsense"), ("\ufeff", 1, "byte-order mark")],
)
def test_an_error_in_a_header_names_it(tmp_path, text, line, words):
    (tmp_path / "my parts.cuh").write_text(text, "utf-8")
    (tmp_path / "main.cu").write_text('#include "my parts.cuh"')
    with pytest.raises(cdpkit.CompileError, match=words) as raised:
        compiled(tmp_path / "main.cu")
    assert (raised.value.file, raised.value.line) == (str(tmp_path / "my parts.cuh"), line)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("__device__ void f();\n__global__ void k() { f(); }", {}, "did not link(?s:.*)_Z1fv"),
        ("#include <cstdint>", {}, "Try <cuda/std/cstdint>"),
        (HEADER, {"defines": {"T": "float"}}, "a macro of yours may have replaced"),
        ("", {"instances": ["absent<int>"]}, '"absent" is undefined'),
        ("__device__ int f() { return 0; }", {"programs": ["f"]}, "takes a cdp::team"),
        ("", {"architecture": "sm_12"}, "gpu-architecture"),
    ],
)
def test_other_failures_name_their_cause(source, options, words):
    with pytest.raises(cdpkit.CompileError, match=words):
        compiled(source, **options)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("kernels.cu", {}, "a file as a pathlib.Path"),
        ("int x;".encode("utf-16-le").decode(), {}, "Save it as UTF-8"),
        (b"int x;", {}, "the text as a str"),
        (Path("absent.cu"), {}, "cannot read absent.cu: No such file"),
        ("", {"include_dirs": ["absent"]}, "absent, which is not a folder"),
        ("", {"architecture": "compute_90"}, "physical"),
        ("", {"defines": ["N=4"]}, "Give a dict"),
        ("", {"options": {"arch": "sm_80"}}, "may not set arch"),
        ("", {"options": {"fast": True}}, "ProgramOptions.*fast"),
        ("", {"options": ["--use_fast_math"]}, "Give a dict"),
    ],
)
def test_bad_arguments_are_refused(source, options, words):
    with pytest.raises(cdpkit.ArgumentError, match=words):
        compiled(source, **options)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_file_reads_however_it_was_saved(tmp_path, saved):
    (tmp_path / "größe.cu").write_bytes(saved("#define N 7 // Größe\n__device__ int seven = N;\n"))
    assert b"seven" in compiled(tmp_path / "größe.cu").image


def test_a_link_works_after_another_thread_has_collected_a_failed_one():
    code = """
import cdpkit, gc, threading
gc.disable()
for turn in range(3):
    try:
        cdpkit.Module("__device__ void f(); __global__ void k() { f(); }", architecture=90)
    except cdpkit.CompileError:
        pass
    collector = threading.Thread(target=gc.collect)
    collector.start()
    collector.join()
    print(cdpkit.Module(f"__device__ int word = {turn};", architecture=90).from_cache)
"""
    environment = {**os.environ, "MALLOC_PERTURB_": "100"}  # Freed memory is overwritten.
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, timeout=120)
    assert printed.split() == [b"False"] * 3
