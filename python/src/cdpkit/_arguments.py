"""Python's values as the bytes of a kernel's parameters."""

import math
import numbers
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import HOST, LEGACY_STREAM, Array, protocol_of
from ._errors import ArgumentError, Error

# As a demangler spells them, with the letters that both struct and NumPy know them by.
_NUMBERS = {
    "bool": "?",
    "char": "b",
    "signed char": "b",
    "unsigned char": "B",
    "short": "h",
    "unsigned short": "H",
    "int": "i",
    "unsigned int": "I",
    "long": "q",
    "unsigned long": "Q",
    "long long": "q",
    "unsigned long long": "Q",
    "__half": "e",
    "float": "f",
    "double": "d",
}


class _Refused(Exception):
    """What is wrong with an argument, and the remedy."""


def _described(value: object) -> str:
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    return f"of type {kind.__name__}" if library == "builtins" else f"a {library}.{kind.__name__}"


def _checked_array(value: Any, device: int, stream: int, is_written: bool) -> Array:
    protocol = protocol_of(value)
    if protocol is None:
        raise _Refused(
            f"is {_described(value)}. Give an array on the GPU, with DLPack or the CUDA array "
            "interface."
        )
    array = protocol.read(value, device, stream)
    if array.device == HOST:
        raise _Refused(f"is {_described(value)} in host memory. Copy it to GPU {device} first.")
    if array.device != device:
        raise _Refused(
            f"is on GPU {array.device}, but the executor is on GPU {device}. Copy it there, or "
            "make an executor for each GPU."
        )
    if not array.is_contiguous:
        raise _Refused("is not contiguous in row-major order. Give a contiguous copy.")
    if is_written and array.is_read_only:
        raise _Refused("is read-only. Give a copy, or make the parameter a pointer to const.")
    return array


def checked_workspace(value: Any, wanted: int | None, device: int) -> tuple[int, int, object]:
    """Its address, the bytes to use, and what must live. Its library's work on it has ended."""
    try:
        array = _checked_array(value, device, LEGACY_STREAM, is_written=True)
    except _Refused as reason:
        raise ArgumentError(f"Executor's workspace {reason}") from None
    size = math.prod(array.shape) * array.dtype.itemsize
    if wanted is not None and wanted > size:
        raise ArgumentError(
            f"Executor's workspace has {size} bytes, and workspace_bytes is {wanted}. Leave that "
            "out, or give a larger array."
        )
    _native.synchronize(device)
    return array.address, size if wanted is None else wanted, array.owner


class _Parameter:
    def __init__(self, spelled: str, size: int) -> None:
        self.spelled = spelled
        self.size = size
        self.is_pointer = spelled.endswith("*")
        self.may_be_array = self.is_pointer or (not spelled and size == 8)
        pointee = spelled.removesuffix("*").removesuffix(" volatile")
        self.is_written = self.is_pointer and not pointee.endswith(" const")
        letter = _NUMBERS.get(pointee.removesuffix(" const"), "")
        self._letter = "" if self.is_pointer else letter
        # Either sign will do, as PyTorch has few unsigned types. Bytes may be those of any array.
        self._dtypes: list[np.dtype[Any]] = []
        if self.is_pointer and letter not in ("", "b", "B"):
            self._dtypes = [np.dtype(letter)]
            if self._dtypes[0].kind in "iu":
                self._dtypes.append(np.dtype(letter.swapcase()))

    def check_elements(self, dtype: np.dtype[Any]) -> None:
        if self._dtypes and dtype not in self._dtypes:
            raise _Refused(f"is an array of {dtype}. Give one of {self._dtypes[0]}.")

    def by_value(self, value: Any) -> bytes:
        if not self._letter:
            return self._as_it_is(value)
        is_real = self._letter in "efd"
        if not isinstance(value, (int, np.bool_, numbers.Real if is_real else numbers.Integral)):
            raise _Refused(
                f"is {_described(value)}. Give {'a number' if is_real else 'an integer'}."
            )
        try:
            return struct.pack(self._letter if self._letter == "?" else f"={self._letter}", value)
        except (struct.error, OverflowError):
            raise _Refused(f"is {value}, which is out of that type's range.") from None

    def _as_it_is(self, value: Any) -> bytes:
        is_record = isinstance(value, np.ndarray) and value.size == 1 and value.dtype.names
        if not (is_record or isinstance(value, np.generic)) or value.dtype.hasobject:
            reason = "" if self.spelled else ' An extern "C" kernel does not tell its types.'
            raise _Refused(
                f"is {_described(value)}.{reason} Give a NumPy scalar or record of {self.size} "
                "bytes."
            )
        if value.nbytes != self.size:
            raise _Refused(
                f"has {value.nbytes} bytes, and the parameter has {self.size}. Give it the same "
                "type; a record needs align=True in its dtype to have the padding of a struct."
            )
        return bytes(value.tobytes())


class Packed(NamedTuple):
    data: bytes
    """The arguments, end to end."""
    stream: int
    """For the run."""
    other_streams: list[int]
    """Those of arrays, which the run must be ordered with."""
    owners: list[object]
    """What must live until the run has ended."""


class Signature:
    def __init__(self, name: str, parameters: Sequence[tuple[str, int]]) -> None:
        self._name = name
        self._parameters = [_Parameter(*each) for each in parameters]

    def __str__(self) -> str:
        types = (each.spelled or f"{each.size} bytes" for each in self._parameters)
        return f"{self._name}({', '.join(types)})"

    def pack(self, values: Sequence[Any], device: int, stream: int | None, fallback: int) -> Packed:
        """With no `stream`, the run is for that of its first array that has one, or `fallback`."""
        if len(values) != len(self._parameters):
            raise ArgumentError(
                f"{self} was given {len(values)} arguments, and takes {len(self._parameters)}. "
                "Give one for each parameter, apart from its context or team."
            )
        place = 0
        try:
            streams = [] if stream is None else [stream]
            arrays = set()
            for place, (parameter, value) in enumerate(zip(self._parameters, values, strict=True)):
                if parameter.may_be_array and (protocol := protocol_of(value)) is not None:
                    arrays.add(place)
                    if (own := protocol.stream_of(value)) is not None and own not in streams:
                        streams.append(own)
            chosen = streams[0] if streams else fallback

            data = b""
            owners: list[object] = []
            for place, (parameter, value) in enumerate(zip(self._parameters, values, strict=True)):
                if value is None and parameter.may_be_array:
                    data += bytes(8)
                elif parameter.is_pointer or place in arrays:
                    array = _checked_array(value, device, chosen, parameter.is_written)
                    parameter.check_elements(array.dtype)
                    data += struct.pack("P", array.address)
                    owners.append(array.owner)
                else:
                    data += parameter.by_value(value)
        except _Refused as reason:
            raise ArgumentError(f"Argument {place + 1} of {self} {reason}") from None
        except Error:
            raise
        except Exception as failure:  # Each library refuses in its own way.
            raise ArgumentError(
                f"Argument {place + 1} of {self} cannot be read: {failure}"
            ) from failure
        return Packed(data, chosen, streams[1:], owners)
