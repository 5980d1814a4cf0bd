"""What the scripts that draw cdp-bench's results share."""

import json
import sys
from pathlib import Path
from typing import NoReturn

import matplotlib.pyplot as plt
from matplotlib.figure import Figure


class Times(dict[tuple[str, str], float]):
    """Milliseconds, by case and variant."""

    def __missing__(self, key: tuple[str, str]) -> NoReturn:
        sys.exit(f"The results have no verified {' '.join(key)}. Run cdp-bench with no filter.")


def read_arguments(usage: str | None) -> tuple[Times, str]:
    """The results, and where the picture goes."""
    if len(sys.argv) != 3:
        sys.exit(usage)
    try:
        results = json.loads(Path(sys.argv[1]).read_bytes())["results"]
        times = {(r["case"], r["variant"]): float(r["ms"]) for r in results if r["verified"]}
    except (OSError, ValueError, LookupError, TypeError) as cause:
        sys.exit(f"Cannot read {sys.argv[1]}: {cause!r}. Give a file from cdp-bench --json.")
    return Times(times), sys.argv[2]


def save(figure: Figure, path: str) -> None:
    """The same results always give the same file."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cdpkit"})
    figure.savefig(path, metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
