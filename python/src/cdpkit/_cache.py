"""Compiled code on disk. An entry is one file that appears whole, so processes need no lock."""

import json
import os
import tempfile
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Built:
    image: bytes
    symbols: dict[str, str]
    """For each name expression."""
    log: str


def default_folder() -> Path:
    if chosen := os.environ.get("CDP_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "cdpkit"


def load(entry: Path) -> Built | None:
    """None also if it is damaged, which the archive's checksums tell."""
    try:
        with zipfile.ZipFile(entry) as archive:
            return Built(archive.read("image"), **json.loads(archive.read("facts")))
    except Exception:
        return None


def store(entry: Path, built: Built) -> None:
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent) as folder:
            draft = Path(folder, entry.name)
            with zipfile.ZipFile(draft, "w") as archive:
                archive.writestr("image", built.image)
                archive.writestr("facts", json.dumps({"symbols": built.symbols, "log": built.log}))
            draft.replace(entry)
    except OSError as failure:
        warnings.warn(
            f"cdpkit cannot write its cache in {entry.parent} ({failure.strerror}), so it will "
            "compile again each time. Set CDP_CACHE_DIR to a folder that it can write.",
            stacklevel=1,
        )
