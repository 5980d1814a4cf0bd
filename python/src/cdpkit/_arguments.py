"""Python's values as the bytes of a kernel's parameters."""

import math
import numbers
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._arrays import HOST, LEGACY_STREAM, Array, reader_of, readers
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


def _checked_array(value: Any, device: int, offered: int, is_written: bool) -> Array:
    if (read := readers.get(type(value)) or reader_of(value)) is None:
        raise _Refused(
            f"is {_described(value)}. Give an array on the GPU, with DLPack or the CUDA array "
            "interface."
        )
    array = _, _, _, held_by, is_contiguous, is_read_only, _, _ = read(value, device, offered)
    if held_by == HOST:
        raise _Refused(f"is {_described(value)} in host memory. Copy it to GPU {device} first.")
    if held_by != device:
        raise _Refused(
            f"is on GPU {held_by}, but the executor is on GPU {device}. Copy it there, or make an "
            "executor for each GPU."
        )
    if not is_contiguous:
        raise _Refused("is not contiguous in row-major order. Give a contiguous copy.")
    if is_written and is_read_only:
        raise _Refused("is read-only. Give a copy, or make the parameter a pointer to const.")
    return array


def checked_workspace(value: Any, wanted: int | None, device: int) -> tuple[int, int, object]:
    """Its address, the bytes to use, and what must live. Its library's work on it has ended."""
    try:
        address, dtype, shape, *_, owner = _checked_array(value, device, LEGACY_STREAM, True)
    except _Refused as reason:
        raise ArgumentError(f"Executor's workspace {reason}") from None
    size = math.prod(shape) * dtype.itemsize
    if wanted is not None and wanted > size:
        raise ArgumentError(
            f"Executor's workspace has {size} bytes, and workspace_bytes is {wanted}. Leave that "
            "out, or give a larger array."
        )
    _native.synchronize(device)
    return address, size if wanted is None else wanted, owner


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
        self.dtypes: list[np.dtype[Any]] = []
        if self.is_pointer and letter not in ("", "b", "B"):
            self.dtypes = [np.dtype(letter)]
            if self.dtypes[0].kind in "iu":
                self.dtypes.append(np.dtype(letter.swapcase()))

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


class Signature:
    def __init__(self, name: str, parameters: Sequence[tuple[str, int]]) -> None:
        self._name = name
        self._parameters = [_Parameter(*each) for each in parameters]

    def __str__(self) -> str:
        types = (each.spelled or f"{each.size} bytes" for each in self._parameters)
        return f"{self._name}({', '.join(types)})"

    def pack(
        self, values: Sequence[Any], device: int, offered: int
    ) -> tuple[bytes, list[int], list[object]]:
        """The arguments end to end, their arrays' streams, and what the run must keep alive."""
        if len(values) != len(self._parameters):
            raise ArgumentError(
                f"{self} was given {len(values)} arguments, and takes {len(self._parameters)}. "
                "Give one for each parameter, apart from its context or team."
            )
        parts: list[bytes] = []
        streams: list[int] = []
        owners: list[object] = []
        try:
            for parameter, value in zip(self._parameters, values, strict=True):
                if value is None and parameter.may_be_array:
                    parts.append(bytes(8))
                elif parameter.is_pointer or (parameter.may_be_array and reader_of(value)):
                    array = _checked_array(value, device, offered, parameter.is_written)
                    address, dtype, _, _, _, _, stream, owner = array
                    if parameter.dtypes and dtype not in parameter.dtypes:
                        raise _Refused(
                            f"is an array of {dtype}. Give one of {parameter.dtypes[0]}."
                        )
                    if stream is not None and stream not in streams:
                        streams.append(stream)
                    owners.append(owner)
                    parts.append(address.to_bytes(8, "little"))
                else:
                    parts.append(parameter.by_value(value))
        except _Refused as reason:
            raise ArgumentError(f"Argument {len(parts) + 1} of {self} {reason}") from None
        except Error:
            raise
        except Exception as failure:  # Each library refuses in its own way.
            raise ArgumentError(
                f"Argument {len(parts) + 1} of {self} cannot be read: {failure}"
            ) from failure
        return b"".join(parts), streams, owners
