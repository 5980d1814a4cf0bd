"""Choosing a GPU."""

from . import _native
from ._errors import Error


def choose_device(device: int | None, failure: str, remedy: str) -> int:
    """`device`, or else the current GPU. Raises if it cannot be used."""
    reason = _native.why_no_gpu(device or 0)
    if reason is not None:
        raise Error(f"{failure}. {reason} {remedy}")
    return _native.current_device() if device is None else device


NO_GPU_REMEDY = "`python -m cdpkit doctor` tells what is missing."
