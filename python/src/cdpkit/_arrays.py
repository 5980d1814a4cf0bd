"""Reading an array of any library, by DLPack or the CUDA array interface."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from cuda.core.utils import StridedMemoryView

from . import _native

HOST = -1
LEGACY_STREAM = 1  # Both protocols forbid 0, which may also mean a stream for each thread.
_NO_ORDER = -1
_DLPACK_CPU = 1


class Array(NamedTuple):
    address: int
    dtype: np.dtype[Any]
    shape: Sequence[int]
    device: int
    is_contiguous: bool
    is_read_only: bool
    owner: object


class Protocol(NamedTuple):
    stream_of: Callable[[Any], int | None]
    """The stream that the array's library works in, if that can be known."""
    read: Callable[[Any, int, int], Array]
    """Of the array, the run's GPU and its stream. Where `stream_of` gives None, this also makes the
    run's stream wait for the array."""


def _is_row_major(shape: Sequence[int], strides: Sequence[int] | None, step: int) -> bool:
    if strides is None or 0 in shape:
        return True
    for length, stride in zip(shape[::-1], strides[::-1], strict=False):
        if length != 1 and stride != step:
            return False
        step *= length
    return True


def _read_interface(value: Any, device: int, _stream: int) -> Array:
    facts = value.__cuda_array_interface__
    if facts.get("mask") is not None:
        raise BufferError("it has a mask")
    address, is_read_only = facts["data"]
    dtype, shape = np.dtype(facts["typestr"]), facts["shape"]
    held_by = _native.device_holding(address, device) if address else device
    is_contiguous = _is_row_major(shape, facts.get("strides"), dtype.itemsize)
    return Array(address, dtype, shape, held_by, is_contiguous, is_read_only, value)


def _interface_stream(value: Any) -> int | None:
    stream: int | None = value.__cuda_array_interface__.get("stream")
    return LEGACY_STREAM if stream == 0 else stream


def _read_dlpack(value: Any, _device: int, stream: int) -> Array:
    # An array in host memory may refuse to be told of a stream.
    return _view(value, _NO_ORDER if value.__dlpack_device__()[0] == _DLPACK_CPU else stream)


def _view(value: Any, stream: int) -> Array:
    view = StridedMemoryView.from_dlpack(value, stream)
    shape = view.shape
    is_contiguous = _is_row_major(shape, view.strides, 1)
    return Array(view.ptr, view.dtype, shape, view.device_id, is_contiguous, view.readonly, view)


def _read_tensor(value: Any, _device: int, _stream: int) -> Array:
    if value.is_conj() or value.is_neg():
        raise BufferError(
            "its memory does not hold its values; call resolve_conj() or resolve_neg()"
        )
    return _view(value, _NO_ORDER)


def _tensor_stream(value: Any) -> int | None:
    """DLPack can order a run after a tensor's work, but not the work that follows after the run."""
    if not value.is_cuda:
        return None
    return sys.modules["torch"].cuda.current_stream(value.get_device()).cuda_stream or LEGACY_STREAM


_protocols: dict[type, Protocol] = {}


def protocol_of(value: Any) -> Protocol | None:
    """None if it is no array."""
    if (known := _protocols.get(type(value))) is not None:
        return known
    if isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ())):
        found = Protocol(_tensor_stream, _read_tensor)
    else:
        version = getattr(value, "__cuda_array_interface__", {}).get("version")
        has_dlpack = hasattr(value, "__dlpack__")
        # From version 3, the interface names a stream.
        if version is not None and (version >= 3 or not has_dlpack):
            found = Protocol(_interface_stream, _read_interface)
        elif has_dlpack:
            found = Protocol(lambda _: None, _read_dlpack)
        else:
            return None
    _protocols[type(value)] = found
    return found
