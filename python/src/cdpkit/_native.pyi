import enum
from collections.abc import Sequence
from datetime import timedelta
from types import FrameType

def why_no_gpu(device: int = 0) -> str | None: ...
def current_device() -> int: ...
def architecture_of(device: int, /) -> int: ...
def device_holding(address: int, own: int, /) -> int: ...
def synchronize(device: int, /) -> None: ...

class Statistics:
    waves: int
    resident_waves: int
    launches: int
    runtime_copies: int
    peak_workspace_bytes: int
    kernel_copies: int
    items: int
    tree_tasks: int

class TraceSpan:
    start_ns: int
    end_ns: int

class TraceSite:
    verb: str
    file: str
    line: int
    body: str

class TraceChild(TraceSpan):
    site: int
    engine: str
    is_launch: bool
    calls: int
    items: int
    bytes: int

class TraceWave(TraceSpan):
    run: int
    number: int
    depth: int
    is_continuation: bool
    warp_copies: int
    children: list[TraceChild]

class Trace:
    sites: list[TraceSite]
    waves: list[TraceWave]
    scheduling: list[TraceSpan]
    dropped: int
    def to_summary(self) -> str: ...
    def to_chrome_json(self) -> str: ...

class CopyEngine(enum.Enum):
    automatic = 0
    runtime = 1
    kernel = 2

class Options:
    workspace_bytes: int
    engine: CopyEngine
    max_waves: int | None
    strict: bool
    seed: int
    trace: bool
    trace_events: int
    child_deadline: timedelta | float
    def set_stream(self, stream: int, /) -> None: ...
    def set_workspace(self, address: int, /) -> None: ...

class Parameter:
    type: str
    bytes: int

class Kernel:
    is_program: bool
    parameters: list[Parameter]

class Module:
    def __init__(self, image: bytes, device: int, caller: FrameType, /) -> None: ...
    def kernel(self, name: str, caller: FrameType, /) -> Kernel: ...

class Executor:
    def __init__(self, options: Options, device: int, caller: FrameType, /) -> None: ...
    def start(
        self,
        root: Kernel,
        grid: Sequence[int] | None,
        block: Sequence[int],
        shared_bytes: int,
        packed: bytes,
        stream: int,
        others: Sequence[int],
        caller: FrameType,
        /,
    ) -> bool: ...
    def move_mark(self, stream: int, /) -> bool: ...
    def stream(self) -> int: ...
    def wait_for(self, seconds: float, /) -> bool: ...
    def is_idle(self) -> bool: ...
    def cancel(self) -> None: ...
    def statistics(self) -> Statistics: ...
    def take_trace(self, caller: FrameType, /) -> Trace: ...
    def close(self) -> None: ...
