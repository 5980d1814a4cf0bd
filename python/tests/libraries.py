"""Each array library's way to the GPU and back."""

import importlib
import os
from types import SimpleNamespace

import numpy as np
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def need(name):
    """Where a GPU is required, nothing may skip for want of a library."""
    if os.environ.get("CDP_REQUIRE_GPU", "") not in ("", "0"):
        return importlib.import_module(name)
    return pytest.importorskip(name)


def _cupy():
    cupy = need("cupy")
    return SimpleNamespace(to_gpu=cupy.asarray, to_host=cupy.asnumpy)


def _torch():
    torch = need("torch")
    return SimpleNamespace(
        to_gpu=lambda values: torch.from_numpy(values).cuda(),
        to_host=lambda tensor: tensor.cpu().numpy(),
    )


def _numba():
    cuda = need("numba.cuda")
    return SimpleNamespace(to_gpu=cuda.to_device, to_host=lambda array: array.copy_to_host())


def _jax():
    return SimpleNamespace(to_gpu=need("jax").device_put, to_host=np.asarray)


LIBRARIES = {"cupy": _cupy, "torch": _torch, "numba": _numba, "jax": _jax}
