"""The manual as a site. `toolchain/manual` builds it from the pages where they stand."""

import re
import sys
from pathlib import Path

from sphinx.application import Sphinx

here = Path(__file__).parent
sys.path.insert(0, str(here))

project = "cdpkit"
release = re.findall(r"set\(version (.*)\)", (here / "../../CMakeLists.txt").read_text())[0]
extensions = ["myst_parser", "breathe", "api_pages"]
root_doc = "README"
include_patterns = ["*.md", "docs/**.md", "tutorial/*.md", "samples/*/README.md"]

myst_heading_anchors = 3
myst_enable_extensions = ["html_image"]
breathe_default_project = "cdpkit"
breathe_default_members = ("members", "undoc-members")
breathe_domain_by_extension = {"cuh": "cpp", "hpp": "cpp"}
cpp_id_attributes = ["__host__", "__device__", "__global__"]

html_theme = "furo"
html_title = f"cdpkit {release}"
html_show_copyright = False
html_copy_source = False
html_additional_pages = {"index": "to_readme.html"}
html_static_path = ["static"]
html_css_files = ["manual.css"]
templates_path = ["templates"]

# The pages have no tables of contents of their own, so that they also read well in the repository.
MENUS = {
    "README": {
        "Learn": "/tutorial/README /docs/choosing /docs/guide /docs/migrating /docs/samples",
        "Use": "/docs/cmake /docs/python /docs/modules /docs/debugging /docs/testing "
        "/docs/host-memory /docs/doctor",
        "Look up": "/docs/reference /docs/api /docs/glossary /docs/performance /docs/compatibility",
        "Contribute": "/CONTRIBUTING /docs/building /docs/architecture /docs/simulator",
    },
    "tutorial/README": {"": "[1-9]*"},
    "docs/samples": {"": "/samples/*/README"},
    "docs/api": {"": "api/*"},
}


def add_menus(_app: Sphinx, page: str, source: list[str]) -> None:
    for caption, entries in MENUS.get(page, {}).items():
        options = [":glob:", *([f":caption: {caption}"] if caption else [])]
        options.append(":maxdepth: 2" if page == "docs/api" else ":hidden:")
        source[0] += "\n".join(["", "```{toctree}", *options, *entries.split(), "```", ""])


def add_lesson(_app: Sphinx, page: str, source: list[str]) -> None:
    """On the site, a link to a source file only downloads it."""
    if lesson := re.fullmatch(r"tutorial/(\d.*)", page):
        source[0] += (
            f"\n## The whole file\n```{{literalinclude}} {lesson[1]}.cu\n:language: cuda\n```\n"
        )


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_lesson)
    app.connect("source-read", add_menus)
