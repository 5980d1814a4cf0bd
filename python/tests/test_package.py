"""What is installed, and what it says without a GPU."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import cdpkit


def without_gpu(*arguments):
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("code", "failure", "remedy"),
    [
        ("Module('')", "Module found no GPU to compile for. ", 'architecture="sm_90"'),
        ("Module('', architecture=90)['k']", "k cannot run. ", "cdpkit doctor"),
        ("Executor()", "An executor cannot be made. ", "cdpkit doctor"),
    ],
)
def test_it_says_why_it_cannot_run(code, failure, remedy):
    message = without_gpu("-c", f"import cdpkit; cdpkit.{code}").stderr.splitlines()[-1]
    assert failure in message
    assert "No NVIDIA driver" in message or "no usable GPU" in message
    assert remedy in message


def test_the_doctor_runs_with_its_arguments_and_its_status():
    ended = without_gpu("-m", "cdpkit", "doctor", "--json")
    assert ended.returncode == 77
    assert json.loads(ended.stdout)["gpus"] == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"engine": "fast"}, "automatic, runtime, kernel"),
        ({"workspace_bytes": -1}, "workspace_bytes is -1"),
        ({"max_waves": 1.5}, "max_waves is 1.5"),
        ({"stream": "default"}, "__cuda_stream__"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(cdpkit.ArgumentError, match=words):
        cdpkit.Executor(**options)


def test_a_cmake_project_finds_the_package_and_its_headers(tmp_path):
    (tmp_path / "main.cpp").write_text(
        "#include <cdp/devices.hpp>\nint main() { cdp::why_no_gpu(); }"
    )
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(app CXX)\n"
        f"find_package(cdpkit {cdpkit.__version__} EXACT REQUIRED)\n"
        "add_executable(app main.cpp)\ntarget_link_libraries(app cdp::memory)\n"
    )
    folder = without_gpu("-m", "cdpkit", "cmake-dir").stdout.strip()
    assert folder == cdpkit.cmake_dir()
    subprocess.run(["cmake", "-B", "build", f"-Dcdpkit_DIR={folder}"], cwd=tmp_path, check=True)
    command = ["cmake", "--build", "build", "--verbose"]
    assert cdpkit.include_dirs()[0] in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_stubs_name_what_the_native_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    package = Path(cdpkit.__file__).parent
    assert (package / "py.typed").exists()
    stubs = ast.parse((package / "_native.pyi").read_text()).body
    stubs = {node.name: node for node in stubs if hasattr(node, "name")}
    assert stubs.keys() == public(vars(cdpkit._native))
    for name, node in stubs.items():
        if isinstance(node, ast.ClassDef) and not node.name.endswith("Engine"):
            members = (getattr(each, "name", None) or each.target.id for each in node.body)
            assert public(members) == public(vars(getattr(cdpkit._native, name)))
