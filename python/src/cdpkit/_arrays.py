"""Reading an array of any library, by DLPack or the CUDA array interface."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from cuda.core.utils import StridedMemoryView

from . import _native

HOST = -1
LEGACY_STREAM = 1  # Both protocols forbid 0, which may also mean a stream for each thread.
_NO_ORDER = -1
_DLPACK_CPU = 1

Array = tuple[int, np.dtype[Any], Sequence[int], int, bool, bool, int | None, object]
"""Its address, dtype, shape and GPU; whether it is contiguous, and read-only; the stream in which
it is ready, if it needs one; and what keeps it alive. A plain tuple, for the cost of a call."""

Reader = Callable[[Any, int, int], Array]
"""Of an array, the run's GPU, and a stream to offer to a library that does not tell its own."""


def _is_row_major(shape: Sequence[int], strides: Sequence[int], step: int) -> bool:
    for length, stride in zip(shape[::-1], strides[::-1], strict=True):
        if length != 1 and stride != step:
            return 0 in shape
        step *= length
    return True


def _read_interface(value: Any, device: int, _offered: int) -> Array:
    facts = value.__cuda_array_interface__
    if facts.get("mask") is not None:
        raise BufferError("it has a mask")
    address, is_read_only = facts["data"]
    dtype, shape, strides = np.dtype(facts["typestr"]), facts["shape"], facts.get("strides")
    if address:
        device = _native.device_holding(address, device)
    is_contiguous = strides is None or _is_row_major(shape, strides, dtype.itemsize)
    return address, dtype, shape, device, is_contiguous, is_read_only, facts.get("stream"), value


def _read_dlpack(value: Any, _device: int, offered: int) -> Array:
    # An array in host memory may refuse to be told of a stream.
    is_on_host = value.__dlpack_device__()[0] == _DLPACK_CPU
    view = StridedMemoryView.from_dlpack(value, _NO_ORDER if is_on_host else offered)
    shape, strides = view.shape, view.strides
    is_contiguous = strides is None or _is_row_major(shape, strides, 1)
    return view.ptr, view.dtype, shape, view.device_id, is_contiguous, view.readonly, offered, view


# The next two are quicker than the protocols. A tensor's also do not tell its stream, without which
# its later work could not follow the run.


def _read_cupy(value: Any, device: int, _offered: int) -> Array:
    data, is_contiguous = value.data, value.flags.c_contiguous
    if data.ptr:
        device = data.device_id
    stream = sys.modules["cupy"].cuda.get_current_stream(device).ptr or LEGACY_STREAM
    return data.ptr, value.dtype, value.shape, device, is_contiguous, False, stream, value


_tensor_dtypes: dict[object, np.dtype[Any]] = {}


def _read_tensor(value: Any, _device: int, _offered: int) -> Array:
    if not value.is_cuda:
        return 0, np.dtype("V"), (), HOST, True, False, None, value
    if value.is_conj() or value.is_neg():
        raise BufferError("it is a lazy view; call resolve_conj() and resolve_neg()")
    address, device = value.data_ptr(), value.get_device()
    if (dtype := _tensor_dtypes.get(value.dtype)) is None:
        # NumPy has no bfloat16, for one.
        name = str(value.dtype).removeprefix("torch.")
        dtype = np.dtype(name if name in np.sctypeDict else [(name, f"V{value.itemsize}")])
        _tensor_dtypes[value.dtype] = dtype
    stream = sys.modules["torch"]._C._cuda_getCurrentRawStream(device) or LEGACY_STREAM
    return address, dtype, value.shape, device, value.is_contiguous(), False, stream, value


readers: dict[type, Reader] = {}


def reader_of(value: Any) -> Reader | None:
    """None if it is no array."""
    if type(value) not in readers and (found := _choose_reader(value)) is not None:
        readers[type(value)] = found
    return readers.get(type(value))


def _choose_reader(value: Any) -> Reader | None:
    if isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ())):
        return _read_tensor
    if isinstance(value, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return _read_cupy
    version = getattr(value, "__cuda_array_interface__", {}).get("version", -1)
    # From version 3, the interface names a stream.
    if hasattr(value, "__dlpack__") and version < 3:
        return _read_dlpack
    return _read_interface if version >= 0 else None
