"""The exceptions. Their fields are those of cdp::error, and the native module fills them in."""


class Error(RuntimeError):
    """All that cdpkit raises. Its text says what happened, where, and what to do."""

    kind: str = "cuda"
    """The name of a cdp::error_kind, such as "workspace_full"."""
    status: int = 0
    """CUDA's own status, or 0 if CUDA reported nothing."""
    sticky: bool = False
    """Whether the CUDA context is lost. If not, the executor can run again."""
    asynchronous: bool = False
    """Whether `status` arose in work on the GPU, which this call only reported."""
    file: str = ""
    line: int = 0
    """With `file`, the call that failed, if that is known."""
    wave: int = 0
    """The wave of a device-side fault. The root is wave 0."""
    user_code: int = 0
    """The code given to `fail`."""


class ArgumentError(Error):
    """A call was given something that it cannot use, and started nothing."""

    kind = "bad_argument"


class CompileError(Error):
    """A module did not compile or link. `file` and `line` are the first place in your own code."""

    kind = "compile"
    log: str = ""
