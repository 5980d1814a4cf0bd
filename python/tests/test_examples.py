"""The examples in samples/python and docs/python.md."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cdpkit

from .libraries import need

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples" / "python"


def output_of(script, *arguments):
    command = [sys.executable, SAMPLES / script, *arguments]
    return subprocess.check_output(command, text=True, timeout=120)


@pytest.mark.parametrize(("file", "programs"), [("search.cu", ["search"]), ("softmax.cu", [])])
def test_their_device_code_compiles(file, programs):
    assert cdpkit.Module(SAMPLES / file, programs=programs, architecture=90).log == ""


@pytest.mark.usefixtures("cupy")
def test_the_search_of_a_generated_graph():
    assert output_of("search.py").startswith("reached 90000 vertices, in 598 levels")


@pytest.mark.usefixtures("cupy")
def test_the_search_of_a_real_graph():
    need("scipy")
    if "CDP_TEST_DATA" not in os.environ:
        pytest.skip("This test needs CDP_TEST_DATA.")
    folder = Path(os.environ["CDP_TEST_DATA"], "graphs")
    known = json.loads((folder / "expected.json").read_text())["bcsstk13.mtx"]
    expected = f"reached {known['reached']} vertices, in {known['depth']} levels"
    assert output_of("search.py", folder / "bcsstk13.mtx").startswith(expected)


@pytest.mark.usefixtures("torch")
def test_the_softmax():
    assert "agree with PyTorch" in output_of("softmax.py")


@pytest.mark.usefixtures("cupy")
def test_the_manual():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert names["staged"].tolist() == [0, 2, 4, 0]
    assert names["values"].tolist() == [1] * 1000
