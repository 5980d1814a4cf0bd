"""Searches a graph from its first vertex, on CuPy arrays, and checks the levels against SciPy."""

import argparse
import sys
from pathlib import Path

import cupy
import numpy as np
from scipy import io, sparse

import cdpkit

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("graph", nargs="?", help="a Matrix Market file; the default is a grid")
path = parser.parse_args().graph
if path is None:
    row = sparse.eye_array(300, k=1)
    entries = sparse.kronsum(row, row, format="coo")
else:
    try:
        entries = sparse.coo_array(io.mmread(path))
    except (OSError, ValueError) as failure:
        sys.exit(f"{path} cannot be read: {failure} Give a Matrix Market file.")
vertices = max(entries.shape)
edges = sparse.csr_array((np.ones(entries.nnz), entries.coords), shape=(vertices, vertices))
graph = edges + edges.T

module = cdpkit.Module(Path(__file__).with_suffix(".cu"), programs=["search"])
offset, neighbour = cupy.asarray(graph.indptr, "int32"), cupy.asarray(graph.indices, "int32")
level = cupy.full(vertices, -1, "int32")
with cdpkit.Executor() as gpu:
    gpu.run_program(module["search"], offset, neighbour, 0, level, cupy.empty_like(level))

expected = sparse.csgraph.shortest_path(graph, unweighted=True, indices=0)
if not np.array_equal(level.get(), np.where(np.isinf(expected), -1, expected)):
    sys.exit("The levels differ from SciPy's.")
print(f"reached {(level >= 0).sum()} vertices, in {level.max()} levels; they agree with SciPy")
