"""What is installed beside the native module."""

from pathlib import Path

from . import _native

_PREFIX = Path(_native.__file__).resolve().parent
DOCTOR = str(_PREFIX / "bin" / "cdp-doctor")


def include_dirs() -> list[str]:
    """The folders of cdpkit's headers, for nvcc or NVRTC."""
    return [str(_PREFIX / "include")]


def cmake_dir() -> str:
    """The value for `cdpkit_DIR`, with which `find_package(cdpkit)` finds this copy."""
    return str(_PREFIX / "share" / "cmake" / "cdpkit")
