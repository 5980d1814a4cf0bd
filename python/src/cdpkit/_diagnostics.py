"""NVRTC's log as an exception that starts with the user's own line."""

import re

from ._errors import CompileError
from ._paths import include_dirs
from ._toolkit import find_toolkit

# The indented lines that follow an error quote it, and say what instantiated it.
_ERROR = re.compile(
    r"^(?P<file>.+)\((?P<line>\d+)\): (?:catastrophic )?error[^:]*: (?P<text>.*)"
    r"(?P<rest>(?:\n(?: .*)?)*)",
    re.MULTILINE,
)
_NAME_EXPRESSIONS = "__nv_name_map"  # The file that NVRTC puts them in.


def compile_error(name: str, said: str) -> CompileError:
    """An error in a library's template is laid to the line that instantiated it."""
    log = said.split("compilation log:")[-1].strip("\0 \n")
    first = _ERROR.search(log)
    if first is None:
        return _error(f"{name} did not compile", log)

    libraries = (*include_dirs(), *find_toolkit().include_dirs, "__nv_nvrtc_builtin")
    places = [(first["line"], first["file"]), *re.findall(r"at line (\d+) of (.+)", first["rest"])]
    for line, file in places:
        if not file.startswith((*libraries, _NAME_EXPRESSIONS)):
            return _error(f"{file}:{line} did not compile: {_cause(first)}", log, file, int(line))
    summary = f"{name} did not compile: {first['text']}"
    if len(places) == 1 and first["file"].startswith(libraries):
        summary += ". It is in a library's header, where a macro of yours may have replaced a name."
    return _error(summary, log)


def _cause(error: re.Match[str]) -> str:
    if "\ufeff" in error["rest"]:
        return "NVRTC cannot read a header that starts with a byte-order mark. Save it without."
    if standard := re.search(r'open source file "(\w+)"', error["text"]):
        return f"NVRTC has no standard headers. Try <cuda/std/{standard[1]}>."
    return error["text"]


def _error(summary: str, log: str, file: str = "", line: int = 0) -> CompileError:
    error = CompileError(f"{summary}\n\n{log}")
    error.file, error.line, error.log = file, line, log
    return error
