#!/usr/bin/env python3
"""plot_sweep.py RESULTS.json PICTURE.svg: draws cdp-bench's sweep/ cases, with matplotlib."""

import matplotlib.pyplot as plt

from plots import read_arguments, save

WAVES = 100
POWERS = range(25)
BODIES = {
    "heavy": "heavy: 32 dependent loads for each item",
    "light": "light: one load and one store",
}


def main() -> None:
    times, picture = read_arguments(__doc__)
    figure, axes = plt.subplots(figsize=(7, 3.4), layout="tight")
    for body, label in BODIES.items():
        ms = [times[f"sweep/{body}-{power}", "cdpkit"] for power in POWERS]
        axes.plot(POWERS, [each * 1000 / WAVES for each in ms], ".-", label=label)
    axes.set(xlabel="Items in a wave", ylabel="µs for each wave", yscale="log")
    axes.set_xticks(POWERS[::4], ["1", "16", "256", "4K", "64K", "1M", "16M"])
    ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500]
    axes.set_yticks(ticks, [str(tick) for tick in ticks])
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, picture)


if __name__ == "__main__":
    main()
