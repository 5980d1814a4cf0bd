"""CUDA Dynamic Parallelism from Python: compile a `Module`, and run it on an `Executor`."""

from importlib.metadata import version

from ._errors import ArgumentError, CompileError, Error
from ._executor import Executor
from ._module import Kernel, Module
from ._native import Statistics, Trace, TraceChild, TraceSite, TraceSpan, TraceWave, why_no_gpu
from ._paths import cmake_dir, include_dirs

__version__ = version("cdpkit")

__all__ = [
    "ArgumentError",
    "CompileError",
    "Error",
    "Executor",
    "Kernel",
    "Module",
    "Statistics",
    "Trace",
    "TraceChild",
    "TraceSite",
    "TraceSpan",
    "TraceWave",
    "cmake_dir",
    "include_dirs",
    "why_no_gpu",
]
