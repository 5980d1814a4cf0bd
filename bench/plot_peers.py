#!/usr/bin/env python3
"""plot_peers.py RESULTS.json PICTURE.svg: draws cdpkit against its peers, with matplotlib."""

from statistics import geometric_mean

import matplotlib.pyplot as plt

from plots import Times, read_arguments, save

SHAPES = ["pareto-1.1", "pareto-1.3", "uniform-16", "uniform-4096"]
# Each has its case, and the variant that people usually write. A "*" stands for the four shapes.
JOBS = {
    "Shortest paths": ("program/sssp", "host-loop"),
    "Search of a deep graph": ("bfs/grid-1024", "host-loop"),
    "Search of a shallow graph": ("bfs/rmat-22", "host-loop"),
    "The same, with pulling": ("bfs-pull/rmat-22", "host-loop"),
    "Conjugate gradients, small": ("program/cg-small", "host-loop"),
    "Conjugate gradients, large": ("program/cg-large", "host-loop"),
    "k-core peeling": ("job/k-core", "host-loop"),
    "A sparse matrix's square": ("job/spgemm", "host-loop"),
    "A BVH build": ("job/bvh", "host-loop"),
    "Multigrid": ("job/multigrid", "host-loop"),
    "Ragged loops by spawn": ("loop/*", "raw-cdp"),
    "Ragged loops by transform": ("scale/*", "flat"),
    "Row sums": ("reduce/*", "cub"),
    "Sparse matrix times vector": ("spmv/*", "cusparse"),
    "Scans of rows": ("scan/*", "cub"),
    "Staging scattered pages": ("stage/pages", "runtime"),
    "16 queens": ("tree/queens-16", "cpu"),
    "Mandelbrot by subdivision": ("mandelbrot/16k", "per-pixel"),
    "A quadtree": ("quadtree/4m", "raw-cdp"),
    "Quicksort of 16M keys": ("sort/16m", "cub"),
}
# A floor is not among them, since it does simpler work.
PEERS = {
    "host-loop": "host loop",
    "batched": "batched host loop",
    "graph": "CUDA graph",
    "cooperative": "cooperative kernel",
    "raw-cdp": "raw CDP",
    "runtime": "raw copies",
    "flat": "flattened by hand",
    "by-hand": "kernel by hand",
    "per-pixel": "thread for each pixel",
    "cub": "CUB",
    "radix": "radix sort",
    "cusparse": "cuSPARSE",
    "cpu": "OpenMP",
}
USUAL, STRONGEST = "#1f6fb2", "#c2570c"


def speedups(times: Times, pattern: str, usual: str) -> dict[str, float]:
    """Each peer's time over cdpkit's."""
    cases = sorted({pattern.replace("*", shape) for shape in SHAPES})
    return {
        peer: geometric_mean(times[case, peer] / times[case, "cdpkit"] for case in cases)
        for peer in PEERS
        if peer == usual or (cases[0], peer) in times
    }


def main() -> None:
    times, picture = read_arguments(__doc__)
    figure, axes = plt.subplots(figsize=(9, 6.4), layout="tight")

    def mark(row: int, peer: str, ratio: float, colour: str, side: int) -> None:
        axes.plot(ratio, row, "o", color=colour)
        number = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.{1 if ratio >= 2 else 2}f}"
        axes.annotate(
            f"{number}\N{MULTIPLICATION SIGN} {PEERS[peer]}",
            (ratio, row),
            (6 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
            color=colour,
            fontsize=8.5,
            bbox={"color": "white", "pad": 0.5},
        )

    for row, (pattern, usual) in enumerate(JOBS.values()):
        ratios = speedups(times, pattern, usual)
        strongest = min(ratios, key=ratios.__getitem__)
        axes.hlines(row, ratios[strongest], ratios[usual], color="#bbbbbb")
        mark(row, usual, ratios[usual], USUAL, 1)
        if strongest != usual:
            mark(row, strongest, ratios[strongest], STRONGEST, -1)

    axes.axvline(1, color="black", linewidth=0.8)
    axes.plot([], [], "o", color=USUAL, label="The usual code")
    axes.plot([], [], "o", color=STRONGEST, label="The strongest peer, if that is another")
    axes.set(xscale="log", xlim=(0.015, 3000), ylim=(len(JOBS) - 0.4, -0.6))
    axes.set_xlabel("The other code's time over cdpkit's. Right of the line, cdpkit is faster.")
    axes.set_xticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
    axes.set_yticks(range(len(JOBS)), list(JOBS))
    axes.minorticks_off()
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    save(figure, picture)


if __name__ == "__main__":
    main()
