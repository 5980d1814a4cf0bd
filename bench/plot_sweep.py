#!/usr/bin/env python3
"""plot_sweep.py RESULTS.json PICTURE.svg: draws cdp-bench's sweep/ cases, with matplotlib."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

WAVES = 100
POWERS = range(25)
BODIES = {
    "heavy": "heavy: 32 dependent loads for each item",
    "light": "light: one load and one store",
}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    results = json.loads(Path(sys.argv[1]).read_text())["results"]
    ms = {r["case"]: r["ms"] for r in results if r["variant"] == "cdpkit" and r["verified"]}

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sweep"})
    figure, axes = plt.subplots(figsize=(7, 3.4), layout="tight")
    for body, label in BODIES.items():
        cases = [f"sweep/{body}-{power}" for power in POWERS]
        if missing := [case for case in cases if case not in ms]:
            sys.exit(f"{sys.argv[1]} lacks {missing[0]}. Run cdp-bench with --filter sweep/.")
        axes.plot(POWERS, [ms[case] * 1000 / WAVES for case in cases], ".-", label=label)
    axes.set(xlabel="Items in a wave", ylabel="µs for each wave", yscale="log")
    axes.set_xticks(POWERS[::4], ["1", "16", "256", "4K", "64K", "1M", "16M"])
    ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500]
    axes.set_yticks(ticks, [str(tick) for tick in ticks])
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(
        sys.argv[2],
        metadata={"Date": None, "Creator": None, "Format": None, "Type": None},
    )


if __name__ == "__main__":
    main()
