"""Packing and checking arguments, with arrays that only describe themselves."""

import struct

import numpy as np
import pytest

import cdpkit
from cdpkit import _native
from cdpkit._arguments import Signature

ON_GPU_1, ON_HOST = 0x2000, 0x3000
PADDED = np.dtype([("sign", "i1"), ("slope", "f8")], align=True)


class Described:
    def __init__(self, typestr="<f4", shape=(2, 3), address=0x1000, read_only=False, **rest):
        facts = {"typestr": typestr, "shape": shape, "data": (address, read_only), "version": 3}
        self.__cuda_array_interface__ = {**facts, **rest}


@pytest.fixture(autouse=True)
def _addresses(monkeypatch):
    places = {ON_GPU_1: 1, ON_HOST: -1}
    monkeypatch.setattr(_native, "device_holding", lambda address, _own: places.get(address, 0))


def pack(parameters, values):
    return Signature("k", parameters).pack(values, device=0, offered=99)


@pytest.mark.parametrize(
    ("spelled", "value", "expected"),
    [
        ("int", -5, struct.pack("i", -5)),
        ("int", np.int64(7), struct.pack("i", 7)),
        ("unsigned long", 2**64 - 1, b"\xff" * 8),
        ("float", 3, struct.pack("f", 3)),
        ("double", np.float32(0.5), struct.pack("d", 0.5)),
        ("__half", 1.5, np.float16(1.5).tobytes()),
        ("bool", np.True_, b"\1"),
        ("colour", np.uint8(2), b"\2"),
        ("line", np.array((1, 2.0), PADDED)[()], None),
        ("line", np.array([(1, 2.0)], PADDED), None),
        ("", np.float32(2), struct.pack("f", 2)),
        ("", Described(), struct.pack("P", 0x1000)),
        ("float*", None, bytes(8)),
        ("float*", Described(shape=(0,), address=0), bytes(8)),
        ("float const*", Described(read_only=True), struct.pack("P", 0x1000)),
        ("float*", Described(strides=(12, 4)), struct.pack("P", 0x1000)),
        ("float*", Described(shape=(1, 3), strides=(999, 4)), struct.pack("P", 0x1000)),
        ("unsigned int*", Described("<i4"), struct.pack("P", 0x1000)),
        ("void*", Described(), struct.pack("P", 0x1000)),
        ("char*", Described(), struct.pack("P", 0x1000)),
        ("float**", Described("<u8"), struct.pack("P", 0x1000)),
    ],
)
def test_a_value_becomes_its_parameters_bytes(spelled, value, expected):
    expected = expected or value.tobytes()
    data, _, _ = pack([("char", 1), (spelled, len(expected)), ("short", 2)], [1, value, 2])
    assert data == b"\1" + expected + b"\2\0"


@pytest.mark.parametrize(
    ("spelled", "size", "value", "words"),
    [
        ("int", 4, 2**31, "out of that type's range"),
        ("unsigned int", 4, -1, "out of that type's range"),
        ("float", 4, 1e39, "out of that type's range"),
        ("int", 4, 1.5, "of type float. Give an integer"),
        ("long", 8, Described(), "Give an integer"),
        ("double", 8, "1", "of type str. Give a number"),
        ("line", 16, np.zeros((), "i1,f8"), "has 9 bytes, and the parameter has 16.*align=True"),
        ("line", 16, (1, 2.0), "Give a NumPy scalar or record of 16 bytes"),
        ("line", 8, np.zeros((), [("a", "O")]), "Give a NumPy scalar or record"),
        ("", 4, 1, 'extern "C" kernel does not tell its types'),
        ("", 4, np.float64(1), "has 8 bytes, and the parameter has 4"),
        ("float*", 8, 4096, "of type int. Give an array on the GPU"),
        ("float*", 8, [1.0], "of type list. Give an array on the GPU"),
        ("float*", 8, np.ones(3, "f4"), "a numpy.ndarray in host memory"),
        ("float*", 8, Described(address=ON_HOST), "in host memory"),
        ("float*", 8, Described(address=ON_GPU_1), "is on GPU 1, but the executor is on GPU 0"),
        ("float*", 8, Described(strides=(4, 8)), "not contiguous"),
        ("float*", 8, Described(shape=(3,), strides=(-4,)), "not contiguous"),
        ("float*", 8, Described(read_only=True), "read-only"),
        ("float*", 8, Described(mask=Described()), "has a mask"),
        ("float const*", 8, Described("<f8"), "array of float64. Give one of float32"),
        ("int*", 8, Described("<i8"), "array of int64. Give one of int32"),
        ("int*", 8, Described(">i4"), "array of >i4"),
    ],
)
def test_a_wrong_argument_is_named(spelled, size, value, words):
    with pytest.raises(cdpkit.ArgumentError, match=rf"^Argument 2 of k\(int, .*\) .*{words}"):
        pack([("int", 4), (spelled, size)], [0, value])


@pytest.mark.parametrize("values", [[], [1, 2]])
def test_a_wrong_count_is_refused(values):
    with pytest.raises(cdpkit.ArgumentError, match=rf"k\(int\) was given {len(values)}.*takes 1"):
        pack([("int", 4)], values)


@pytest.mark.parametrize(
    ("named", "expected"), [([None, None, None], []), ([None, 7, 7], [7]), ([8, 7, 1], [8, 7, 1])]
)
def test_each_array_gives_its_stream_and_is_kept(named, expected):
    arrays = [Described(stream=stream) for stream in named]
    assert pack([("float*", 8)] * 3, arrays)[1:] == (expected, arrays)
