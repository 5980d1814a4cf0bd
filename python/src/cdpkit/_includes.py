"""The files that a source may include. NVRTC does not tell which it has read."""

import hashlib
import os
import re
from collections.abc import Sequence

# It ignores conditions and comments, so it may find too many, but never too few.
_NAMED = re.compile(rb'include(?:_next)?[ \t(]*([<"])([^>"\n]+)')
# A name that a macro gives, one on another line or after a comment, or text that is not in bytes.
_UNREADABLE = re.compile(rb"#[ \t]*include(?:[ \t]+\w+[ \t]*(?:[(/\r\n]|\Z)|[ \t]*[\\/])|\0")


def hash_includes(source: bytes, folder: str, searched: Sequence[str]) -> dict[str, str] | None:
    """A digest for each such file in `searched` or beside a file that names it, or None if they
    cannot all be known. `folder` is the source's own."""
    digests: dict[str, str] = {}
    seen: set[tuple[str, bytes]] = set()
    pending = [(source, folder)]
    while pending:
        text, beside = pending.pop()
        if _UNREADABLE.search(text):
            return None
        for quote, name in _NAMED.findall(text):
            own = beside if quote == b'"' else ""
            if (own, name) in seen:
                continue
            seen.add((own, name))
            for place in [own, *searched] if own else searched:
                path = os.path.join(place, os.fsdecode(name))
                if path in digests or not os.path.isfile(path):
                    continue
                with open(path, "rb") as file:
                    content = file.read()
                digests[path] = hashlib.sha256(content).hexdigest()
                pending.append((content, os.path.realpath(os.path.dirname(path))))
    return digests
