"""The executor: cdp::executor, for arrays."""

import math
import operator
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Literal, Self

from . import _native
from ._arguments import checked_workspace
from ._arrays import LEGACY_STREAM
from ._devices import NO_GPU_REMEDY, choose_device
from ._errors import ArgumentError, Error
from ._module import Kernel

_Sides = int | Sequence[int]
_ONE = (1, 1, 1)
# Python sees a signal only between two calls of native code.
_SLICE_SECONDS = 0.05


@dataclass
class _Kept:
    """What runs may still be using."""

    before_mark: list[object] = field(default_factory=list)
    after_mark: list[object] = field(default_factory=list)
    traced: set[Kernel] = field(default_factory=set)
    """A trace points to strings in their modules."""
    always: list[object] = field(default_factory=list)


class Executor:
    """Starts runs on one GPU, and reports their faults. Its keywords are the members of
    cdp::executor_options, and None stands for the default of each.

    Runs are asynchronous and never overlap. Any thread may call any method.

    device: the GPU. The default is the current one.
    stream: for every run that names none. The default is the stream of the run's arrays.
    workspace: an array, which is the executor's alone until that is closed.
    child_deadline: in seconds.
    """

    def __init__(
        self,
        *,
        device: int | None = None,
        stream: Any = None,
        workspace: Any = None,
        workspace_bytes: int | None = None,
        engine: Literal["automatic", "runtime", "kernel"] = "automatic",
        max_waves: int | None = None,
        strict: bool = False,
        seed: int | None = None,
        trace: bool = False,
        trace_events: int | None = None,
        child_deadline: float | None = None,
    ) -> None:
        if engine not in _native.CopyEngine.__members__:
            engines = ", ".join(_native.CopyEngine.__members__)
            raise ArgumentError(f"Executor's engine is {engine!r}. Give one of {engines}.")
        options = _native.Options()
        options.engine = _native.CopyEngine[engine]
        options.strict, options.trace = bool(strict), bool(trace)
        counts = {
            "workspace_bytes": workspace_bytes,
            "max_waves": max_waves,
            "seed": seed,
            "trace_events": trace_events,
        }
        for name, count in counts.items():
            if count is not None:
                setattr(options, name, _count(count, f"Executor's {name}", most=2**64 - 1))
        if child_deadline is not None:
            options.child_deadline = float(child_deadline)
        self._stream = _handle_of(stream)
        if self._stream is not None:
            options.set_stream(self._stream)

        self.device = choose_device(device, "An executor cannot be made", NO_GPU_REMEDY)
        self._kept = _Kept(always=[stream])
        if workspace is not None:
            address, options.workspace_bytes, owner = checked_workspace(
                workspace, workspace_bytes, self.device
            )
            options.set_workspace(address)
            self._kept.always.append(owner)
        self._is_traced = options.trace
        self._lock = threading.Lock()
        self._native = _native.Executor(options, self.device, sys._getframe(1))
        self._own_stream = self._native.stream()
        self._closer = weakref.finalize(self, _close, self._native, self._kept)

    def run(
        self,
        kernel: Kernel,
        grid: _Sides,
        block: _Sides,
        *arguments: Any,
        shared_bytes: int = 0,
        stream: Any = None,
    ) -> None:
        """Starts a run whose root is `kernel<<<grid, block, shared_bytes>>>(ctx, *arguments)`.
        It first raises any fault of an earlier run that has arrived."""
        shape = _sides(grid, "grid"), _sides(block, "block"), _count(shared_bytes, "shared_bytes")
        self._start(kernel, shape, arguments, stream, sys._getframe(1))

    def run_program(self, program: Kernel, *arguments: Any, stream: Any = None) -> None:
        """Starts a run whose root is one call of `program(team, *arguments)`."""
        self._start(program, (None, _ONE, 0), arguments, stream, sys._getframe(1))

    def wait(self) -> None:
        """Blocks until every run has ended, and raises the first fault. Ctrl-C cancels the runs."""
        self.wait_for(math.inf)

    def wait_for(self, seconds: float) -> bool:
        """As `wait`, but gives up after `seconds`. Says whether every run has ended."""
        return _interruptibly(self._native, lambda: self._wait_for(seconds))

    def check(self) -> bool:
        """Raises any fault that has arrived; else says at once whether every run has ended."""
        return self._wait_for(0)

    def cancel(self) -> None:
        """Stops every run that has been started, once its running wave has ended. If that left
        work undone, the next wait, check or run raises. Does not block."""
        self._native.cancel()

    def statistics(self) -> _native.Statistics:
        """Those of the last run. Call it once that run has ended."""
        with self._lock:
            return self._open().statistics()

    def take_trace(self) -> _native.Trace:
        """Waits, and returns all that was recorded since the last call. It needs `trace=True`. A
        fault is left for `wait`."""
        with self._lock:
            _await_idle(self._open())
            trace = self._native.take_trace(sys._getframe(1))
            self._kept.traced.clear()
        return trace

    def close(self) -> None:
        """Waits, raises the first fault, and frees the workspace. So does the end of a `with`."""
        try:
            if self._closer.alive:
                self.wait()
        finally:
            with self._lock:
                self._closer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if raised is None:
            self.close()
        else:
            self.cancel()
            with self._lock:
                self._closer()

    def _open(self) -> _native.Executor:
        if not self._closer.alive:
            raise ArgumentError("The executor is closed. Make a new one.")
        return self._native

    def _start(
        self,
        root: Kernel,
        shape: tuple[Sequence[int] | None, Sequence[int], int],
        arguments: Sequence[Any],
        stream: Any,
        caller: FrameType,
    ) -> None:
        if not isinstance(root, Kernel):
            raise ArgumentError(
                f"A run's root is {root!r:.80}. Give a cdpkit.Kernel, from module[name]."
            )
        chosen = self._stream if stream is None else _handle_of(stream)
        usual = chosen or self._own_stream
        data, streams, owners = root._signature.pack(arguments, self.device, usual)
        on = streams[0] if streams and chosen is None else usual
        owners.append(root)
        kept = self._kept
        with self._lock:
            native = self._open()
            kept.after_mark.append(owners)
            if self._is_traced:
                kept.traced.add(root)
            if native.start(root._native, *shape, data, on, streams, caller):
                kept.always.append(owners)  # A graph may replay it at any time.
            elif native.move_mark(on):
                kept.before_mark, kept.after_mark = kept.after_mark, []

    def _wait_for(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while True:
            with self._lock:
                if self._open().wait_for(min(seconds, _SLICE_SECONDS)):
                    self._kept.before_mark, self._kept.after_mark = [], []
                    return True
            seconds = deadline - time.monotonic()
            if not seconds > 0:
                return False
            time.sleep(0)  # Another thread may want the lock.


def _interruptibly(native: _native.Executor, wait: Callable[[], bool]) -> bool:
    try:
        return wait()
    except KeyboardInterrupt:
        native.cancel()
        try:
            wait()  # A second Ctrl-C ends this one.
        except Error as error:
            if error.kind != "cancelled":
                raise
        raise


def _await_idle(native: _native.Executor) -> None:
    def wait() -> bool:
        while not native.is_idle():
            time.sleep(0.001)
        return True

    _interruptibly(native, wait)


def _close(native: _native.Executor, kept: _Kept) -> None:
    try:
        _await_idle(native)
    finally:
        native.close()
        vars(kept).clear()


def _count(value: Any, subject: str, least: int = 0, most: int = 2**32 - 1) -> int:
    try:
        if least <= (count := operator.index(value)) <= most:
            return count
    except TypeError:
        pass
    raise ArgumentError(f"{subject} is {value!r:.80}. Give an integer from {least} to {most}.")


def _sides(given: _Sides, subject: str) -> Sequence[int]:
    if type(given) is int and 0 < given < 2**32:  # For speed alone.
        return given, 1, 1
    if not isinstance(given, tuple | list):
        return _count(given, subject, 1), 1, 1
    if not 1 <= len(given) <= 3:
        raise ArgumentError(f"{subject} has {len(given)} dimensions. Give one, two or three.")
    return (*(_count(side, f"A side of {subject}", 1) for side in given), 1, 1)[:3]


def _handle_of(stream: Any) -> int | None:
    if stream is None:
        return None
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    if not isinstance(stream, int) or stream < 0:
        raise ArgumentError(
            f"stream is {stream!r:.80}. Give an object with __cuda_stream__, or its handle."
        )
    return stream or LEGACY_STREAM
