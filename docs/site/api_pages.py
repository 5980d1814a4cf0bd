"""Makes a page for each public header, from its comments. A public name with none is a warning."""

import itertools
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sphinx.application import Sphinx
from sphinx.domains.cpp import CPPDomain
from sphinx.util import logging

log = logging.getLogger(__name__)

PAGES = "docs/api"
# Public classes inherit members from these.
BASES = ["host/include/cdp/detail/memory/buffer.hpp"]


def public_headers(root: Path) -> dict[str, Path]:
    """By the name that includes each."""
    found = {
        path.relative_to(folder).as_posix(): path
        for folder in (root / "kernels/include", root / "host/include")
        for path in folder.rglob("*.*")
    }
    return {name: found[name] for name in sorted(found) if "/detail/" not in name}


def comment_of(entity: Element) -> str:
    parts = entity.findall("briefdescription") + entity.findall("detaileddescription")
    return "".join(text for part in parts for text in part.itertext()).strip()


def is_internal(name: str | None) -> bool:
    return re.search(r"\bdetail\b|^CDP_DETAIL", name or "") is not None


def is_hidden(entity: Element) -> bool:
    if entity.tag != "memberdef":
        links = ("innerclass", "basecompoundref")
        return entity.tag in links and (is_internal(entity.text) or entity.get("prot") == "private")
    return (
        entity.get("prot") != "public"
        or entity.get("kind") == "friend"
        or is_internal(entity.findtext("name"))
        or comment_of(entity).startswith("For the library alone")
    )


def undocumented(compound: Element) -> list[str]:
    """One comment serves all overloads. The class's own serves its constructors and assignments."""
    owner = compound.findtext("compoundname", "")
    comments: dict[str, str] = defaultdict(str)
    if compound.get("kind") in ("class", "struct"):
        comments[owner] = comment_of(compound)
    short = owner.split("::")[-1]
    for member in [*compound.iter("memberdef"), *compound.iter("enumvalue")]:
        name = member.findtext("name", "")
        if name not in (short, f"~{short}", "operator="):
            comments[f"{owner}::{name}"] += comment_of(member)
    return [name for name, comment in comments.items() if not comment]


def keep_public(compound: Element) -> None:
    """Cuts Doxygen's account of a class, a namespace or a file down to what users may name."""
    for parent in list(compound.iter()):
        parent[:] = [child for child in parent if not is_hidden(child)]
    for member in compound.iter("memberdef"):
        # An inherited member comes with its base's id, and a page takes each id once.
        if not member.attrib["id"].startswith(compound.attrib["id"]):
            member.attrib["id"] += compound.attrib["id"]


def directives_of(compound: Element) -> Iterator[tuple[Element, str]]:
    """What Breathe is to show of it, and where each part is declared."""
    kind, name = compound.attrib["kind"], compound.findtext("compoundname")
    if kind in ("class", "struct"):
        yield compound, f"{{doxygen{kind}}} {name}"
        return
    for member in compound.iter("memberdef"):
        own = member.findtext("qualifiedname", member.findtext("name", ""))
        if member.get("kind") == "function":
            own += member.findtext("argsstring", "")
        yield member, f"{{doxygen{member.get('kind')}}} {own}"


def read_names(xml: Path) -> dict[str, list[tuple[int, str]]]:
    """For each header's file name, the line and the directive of each of its public names."""
    names = defaultdict(list)
    for path in sorted(xml.glob("*.xml")):
        tree = ElementTree.parse(path)
        compound = tree.find("compounddef")
        if compound is None or compound.get("prot") == "private":
            continue
        if is_internal(compound.findtext("compoundname")):
            continue
        keep_public(compound)
        tree.write(path, encoding="utf-8")
        for name in undocumented(compound):
            log.warning("%s is public, and has no comment. Write one that starts with ///.", name)
        for entity, directive in directives_of(compound):
            place = entity.findall("location")[0].attrib
            names[Path(place["file"]).name].append((int(place["line"]), directive))
    return names


def page_of(name: str, header: Path, directives: list[tuple[int, str]]) -> str:
    lines = header.read_text(encoding="utf-8").splitlines()
    opening = " ".join(line[3:] for line in itertools.takewhile(lambda s: s[:3] == "// ", lines))
    parts = [f"# `<{name}>`", opening.replace("<", "\\<")]
    return "\n\n".join(parts + [f"```{each}\n```" for _, each in sorted(directives)]) + "\n"


def generate(app: Sphinx) -> None:
    root = Path(app.srcdir)
    headers = public_headers(root)
    xml = Path(app.doctreedir) / "doxygen"
    for folder in (xml, root / PAGES):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    inputs = " ".join([*(path.relative_to(root).as_posix() for path in headers.values()), *BASES])
    settings = f'@INCLUDE = docs/site/Doxyfile\nINPUT = {inputs}\nXML_OUTPUT = "{xml}"\n'
    subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=root, check=True)
    names = read_names(xml)
    app.config.breathe_projects["cdpkit"] = str(xml)
    for name, header in headers.items():
        page = root / PAGES / (name.removeprefix("cdp/").replace("/", "-") + ".md")
        page.write_text(page_of(name, header, names[header.name]), encoding="utf-8")


class NamesOnly(CPPDomain):
    """Keeps parameters out of the search."""

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        return (each for each in super().get_objects() if not each[2].endswith("Param"))


def setup(app: Sphinx) -> None:
    app.add_domain(NamesOnly, override=True)
    app.connect("builder-inited", generate)
