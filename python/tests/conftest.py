import os
from pathlib import Path

import numpy as np
import pytest

import cdpkit

from .libraries import LIBRARIES, need

KERNELS = Path(__file__).with_name("kernels.cu")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["CDP_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def _has_gpu():
    if reason := cdpkit.why_no_gpu():
        if os.environ.get("CDP_REQUIRE_GPU", "") not in ("", "0"):
            pytest.fail(f"CDP_REQUIRE_GPU is set. {reason}")
        pytest.skip(f"This test needs a GPU. {reason}")


@pytest.fixture(scope="session")
def module(_has_gpu):
    return cdpkit.Module(
        KERNELS,
        instances=["add<unsigned>", "add<double>"],
        programs=["shrink", "sums::total<float>", "endless_program"],
    )


@pytest.fixture
def gpu(_has_gpu):
    with cdpkit.Executor() as executor:
        yield executor


@pytest.fixture(params=LIBRARIES)
def library(request, _has_gpu):
    return LIBRARIES[request.param]()


@pytest.fixture
def cupy(_has_gpu):
    return need("cupy")


@pytest.fixture
def torch(_has_gpu):
    return need("torch")


@pytest.fixture
def line_of():
    """The line of kernels.cu that has these words."""
    lines = KERNELS.read_text().splitlines()
    return lambda words: 1 + int(np.flatnonzero([words in line for line in lines])[0])
