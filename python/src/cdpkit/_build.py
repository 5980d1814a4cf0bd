"""From source to a linked image, by way of the cache."""

import hashlib
import io
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cuda.core import Linker, LinkerOptions, ObjectCode, Program, ProgramOptions

from . import _cache
from ._cache import Built
from ._diagnostics import compile_error
from ._errors import ArgumentError, CompileError
from ._includes import hash_includes
from ._paths import include_dirs
from ._toolkit import find_toolkit

_RUNTIME = "#include <cdp/module_runtime.cuh>\n"
_ENTRY_FORMAT = 1


@dataclass(frozen=True)
class Unit:
    """One source, and all that decides how it compiles."""

    source: str
    name: str
    architecture: str
    options: dict[str, Any]
    include_dirs: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    expressions: list[str] = field(default_factory=list)


def build(unit: Unit, cache: Path | None) -> tuple[Built, bool]:
    """The module of `unit`, and whether it was in the cache."""
    # The crew takes longer than a small module, and is the same for all, so it is kept apart.
    runtime = Unit(_RUNTIME, "cdpkit_runtime.cu", unit.architecture, unit.options)

    def compile_and_link() -> Built:
        with ThreadPoolExecutor(1) as pool:
            crew = pool.submit(_cached, [runtime], cache, lambda: _compile(runtime))
            own = _compile(unit)
        return _link(own, crew.result()[0], unit)

    return _cached([unit, runtime], cache, compile_and_link)


def _cached(units: list[Unit], cache: Path | None, make: Callable[[], Built]) -> tuple[Built, bool]:
    key = None if cache is None else _key(units)
    if cache is None or key is None:
        return make(), False
    entry = cache / f"{key}.zip"
    if (found := _cache.load(entry)) is not None:
        return found, True
    built = make()
    if _key(units) == key:  # A header may have been saved meanwhile.
        _cache.store(entry, built)
    return built, False


def _key(units: list[Unit]) -> str | None:
    """The first unit's folders must hold those of the others."""
    headers = hash_includes(
        os.fsencode("\n".join(unit.source for unit in units)),
        os.path.dirname(os.path.abspath(units[0].name)),
        units[0].include_dirs + include_dirs(),
    )
    if headers is None:
        return None
    facts = [_ENTRY_FORMAT, [asdict(unit) for unit in units], headers, find_toolkit().identity]
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=repr).encode()).hexdigest()


def _options_of(unit: Unit) -> ProgramOptions:
    own = {
        "name": unit.name,
        "arch": unit.architecture,
        "include_path": unit.include_dirs + include_dirs() + find_toolkit().include_dirs,
        "define_macro": unit.defines or None,
        "relocatable_device_code": True,
        "device_as_default_execution_space": True,
        "pre_include": None,  # The cache would not see it.
        "link_time_optimization": None,
    }
    if taken := sorted(own.keys() & unit.options.keys()):
        raise ArgumentError(
            f"Module's options may not set {taken[0]}, which cdpkit sets itself. Use its other "
            "parameters, or an #include in the source."
        )
    try:
        return ProgramOptions(**{"std": "c++17", **unit.options, **own})
    except TypeError as unknown:
        raise ArgumentError(
            f"Module's options are the keywords of cuda.core.ProgramOptions: {unknown}."
        ) from None


def _compile(unit: Unit) -> Built:
    log = io.StringIO()
    options = _options_of(unit)
    try:
        code = Program(unit.source, "c++", options).compile(
            "cubin", name_expressions=unit.expressions, logs=log
        )
    except Exception as failure:  # cuda.core does not export its exceptions.
        raise compile_error(unit.name, str(failure)) from None
    symbols = {name: os.fsdecode(code.symbol_mapping[name]) for name in unit.expressions}
    return Built(bytes(code.code), symbols, log.getvalue().strip("\0 \n"))


def _link(own: Built, runtime: Built, unit: Unit) -> Built:
    try:
        linker = Linker(
            ObjectCode.from_cubin(own.image, name=unit.name),
            ObjectCode.from_cubin(runtime.image, name="cdpkit_runtime.cu"),
            ObjectCode.from_library(find_toolkit().cudadevrt),
            options=LinkerOptions(arch=unit.architecture, debug=unit.options.get("debug")),
        )
        # Not left to the garbage collector: if another thread destroys a linker that has failed,
        # nvJitLink 13.5 crashes in this thread's next link.
        with closing(linker):
            image = bytes(linker.link("cubin").code)
    except Exception as failure:
        error = CompileError(
            f"{unit.name} did not link. A module is one source, which must define every function "
            f"that it calls.\n{failure}"
        )
        error.log = str(failure)
        raise error from None
    return Built(image, own.symbols, own.log)
