"""Modules, and the roots in them."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _cache, _native
from ._arguments import Signature
from ._build import Unit, build
from ._devices import NO_GPU_REMEDY, choose_device
from ._errors import ArgumentError

_Path = str | os.PathLike[str]


class Kernel:
    """A kernel or a program, from `module[name]`. It keeps its module loaded."""

    def __init__(self, name: str, native: _native.Kernel) -> None:
        self.name = name
        self.is_program = native.is_program
        self._native = native
        self._signature = Signature(name, [(each.type, each.bytes) for each in native.parameters])

    def __repr__(self) -> str:
        return f"<cdpkit.Kernel {self._signature}>"


class Module:
    """CUDA C++, compiled and linked with cudadevrt. Raises CompileError.

    source: the text, or a file as a `pathlib.Path`.
    name: what errors call a text.
    defines: macros and their values. None stands for a macro that is only defined.
    instances: instances of kernel templates, such as "fill<float>".
    programs: `__device__` functions that take a cdp::team first.
    options: keywords of `cuda.core.ProgramOptions`, such as {"lineinfo": True}.
    device: the GPU to load it on. The default is the current one.
    architecture: such as "sm_90". The default is that GPU's. With it, compiling needs no GPU.
    cache: a folder, True for the default one, or False for none.
    """

    architecture: str
    image: bytes
    """The linked cubin, which a cdp::device_module can load too."""
    log: str
    """The compiler's warnings."""
    from_cache: bool

    def __init__(
        self,
        source: _Path,
        *,
        name: str = "module.cu",
        include_dirs: Iterable[_Path] = (),
        defines: Mapping[str, object] | None = None,
        instances: Iterable[str] = (),
        programs: Iterable[str] = (),
        options: Mapping[str, Any] | None = None,
        device: int | None = None,
        architecture: str | int | None = None,
        cache: _Path | bool = True,
    ) -> None:
        if architecture is None:
            remedy = 'To compile without one, name an architecture, as in architecture="sm_90".'
            device = choose_device(device, "Module found no GPU to compile for", remedy)
            architecture = _native.architecture_of(device)
        self.architecture = _physical(architecture)
        self._device = device
        self._loaded: _native.Module | None = None
        self._kernels: dict[str, Kernel] = {}

        text = _text_of(source)
        expressions = {each: each for each in _listed(instances)}
        for program in _listed(programs):
            expressions[program] = f"cdp::program_kernel<{program}>"
            text += "\n\n#include <cdp/program_kernel.cuh>\n"
        unit = Unit(
            text,
            os.path.abspath(source) if isinstance(source, os.PathLike) else name,
            self.architecture,
            _as_dict(options, "options", '{"lineinfo": True}'),
            [_folder(each) for each in _listed(include_dirs)],
            [_macro(*each) for each in _as_dict(defines, "defines", '{"N": 4}').items()],
            list(expressions.values()),
        )
        folder = _cache.default_folder() if cache is True else Path(cache) if cache else None
        built, self.from_cache = build(unit, folder)
        self.image, self.log = built.image, built.log
        self._symbols = {given: built.symbols[each] for given, each in expressions.items()}

    def __getitem__(self, name: str) -> Kernel:
        """A kernel that takes a cdp::context first, an instance or a program, named as in the
        source. The first look-up loads the module on its GPU."""
        if (found := self._kernels.get(name)) is None:
            caller = sys._getframe(1)
            if self._loaded is None:
                device = choose_device(self._device, f"{name} cannot run", NO_GPU_REMEDY)
                self._loaded = _native.Module(self.image, device, caller)
            root = self._loaded.kernel(self._symbols.get(name, name), caller)
            found = self._kernels[name] = Kernel(name, root)
        return found


def _listed(values: Any) -> list[Any]:
    """One name alone is not taken for its letters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)


def _physical(architecture: str | int) -> str:
    named = re.fullmatch(r"(?:sm_)?(\d{2,3}[af]?)", str(architecture))
    if named is None:
        raise ArgumentError(
            f"Module's architecture is {architecture!r}, but the link with cudadevrt needs a "
            'physical one. Write it as "sm_90".'
        )
    return f"sm_{named[1]}"


def _text_of(source: _Path) -> str:
    if isinstance(source, os.PathLike):
        try:
            text = Path(source).read_text("utf-8-sig", errors="replace")
        except OSError as failure:
            raise ArgumentError(
                f"Module cannot read {source}: {failure.strerror}. Check the path."
            ) from None
    elif isinstance(source, str) and not re.fullmatch(r"[^\n;{}#]*\.cuh?", source):
        text = source.removeprefix("\ufeff")
    else:
        raise ArgumentError(
            f"Module's source is {source!r:.80}, which is not CUDA C++. Give the text as a str, or "
            "a file as a pathlib.Path."
        )
    if "\0" in text:  # NVRTC would stop there without a word.
        raise ArgumentError(
            "Module's source has zero bytes in it, as UTF-16 does. Save it as UTF-8."
        )
    return text


def _folder(path: _Path) -> str:
    if not os.path.isdir(path):
        raise ArgumentError(
            f"Module's include_dirs has {path}, which is not a folder. Check the path."
        )
    return os.path.abspath(path)


def _as_dict(given: Mapping[str, Any] | None, subject: str, example: str) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise ArgumentError(f"Module's {subject} are {given!r}. Give a dict, such as {example}.")
    return dict(given or {})


def _macro(name: str, value: object) -> str:
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"
