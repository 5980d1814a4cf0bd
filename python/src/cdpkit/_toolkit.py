"""NVIDIA's part of a build: the compiler, the linker, cudadevrt and the headers."""

import functools
from dataclasses import dataclass
from pathlib import Path

from cuda import pathfinder

from ._errors import Error


@dataclass(frozen=True)
class Toolkit:
    cudadevrt: str
    include_dirs: list[str]
    identity: list[tuple[str, int, int]]
    """It changes whenever one of the parts does."""


@functools.cache
def find_toolkit() -> Toolkit:
    try:
        cudadevrt = pathfinder.find_static_lib("cudadevrt")
        files = [cudadevrt]
        for name in ("nvrtc", "nvJitLink"):
            files.append(str(pathfinder.load_nvidia_dynamic_lib(name).abs_path))
        folders = []
        for name, versioned in (("cccl", "cuda/std/__cccl/version.h"), ("cudart", "cuda.h")):
            folder = pathfinder.find_nvidia_header_directory(name)
            if folder is None:
                raise FileNotFoundError(f"The headers of {name} were not found.")
            folders.append(folder)
            files.append(f"{folder}/{versioned}")
        stats = [(file, Path(file).stat()) for file in files]
    except (RuntimeError, OSError) as missing:
        raise Error(
            f"A part of the CUDA Toolkit is missing. {missing}\n"
            "Install it with: pip install 'cuda-toolkit[cccl,cudart,nvjitlink,nvrtc]==13.*'"
        ) from missing
    return Toolkit(cudadevrt, folders, [(file, s.st_size, s.st_mtime_ns) for file, s in stats])
