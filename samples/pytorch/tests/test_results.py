"""Both operations against PyTorch's own results."""

from pathlib import Path

import pytest

pytest.importorskip("torch")

import torch

import cdp_torch
from cdp_torch import plain

# Around each length at which cdpkit changes how it runs a row.
LENGTHS = [0, 1, 3, 31, 32, 33, 0, 127, 129, 1023, 1024, 1025, 4097, 300_001, 2]


def ragged(dtype=torch.float32, inner=(), repeats=20):
    lengths = torch.tensor(LENGTHS * repeats, device="cuda")
    lengths = lengths[torch.randperm(len(lengths), device="cuda")]
    offsets = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])
    return torch.randint(0, 50, (int(offsets[-1]), *inner), device="cuda").to(dtype), offsets


def rows_by_slicing(values, offsets, index):
    edges = offsets.tolist()
    return torch.cat([values[edges[row] : edges[row + 1]] for row in index.tolist()])


@pytest.mark.parametrize(
    ("dtype", "inner"),
    [
        (torch.float32, ()),
        (torch.uint8, ()),
        (torch.bool, (3,)),
        (torch.bfloat16, (2, 5)),
        (torch.complex128, ()),
        (torch.int64, (0,)),
    ],
)
def test_gather_packs_the_chosen_rows_in_place(gpu, dtype, inner):
    values, offsets = ragged(dtype, inner)
    index = torch.randint(0, len(offsets) - 1, (200,), device="cuda")
    expected = rows_by_slicing(values, offsets, index)
    whole = torch.ones((len(expected) + 9, *inner), dtype=dtype, device="cuda")

    out_offsets = gpu.ragged_gather(values, offsets, index, out=whole[1:])

    assert torch.equal(whole[1:-8], expected)
    assert (whole[:1] == 1).all() and (whole[-8:] == 1).all()
    theirs = torch.empty_like(expected)
    assert torch.equal(out_offsets, plain.ragged_gather(values, offsets, index, out=theirs))
    assert torch.equal(theirs, expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int32, torch.int64])
def test_sum_is_exact_for_small_whole_numbers(gpu, dtype):
    values, offsets = ragged(dtype)
    values -= 25
    out = torch.full((len(offsets) - 1,), 7, dtype=dtype, device="cuda")
    assert gpu.segmented_sum(values, offsets, out=out) is out
    assert torch.equal(out, plain.sum_by_index_add(values, offsets))


def test_sum_of_floats_is_near_segment_reduce(gpu):
    values, offsets = ragged()
    values.uniform_()
    expected = plain.sum_by_segment_reduce(values.double(), offsets).float()
    torch.testing.assert_close(gpu.segmented_sum(values, offsets), expected, rtol=1e-5, atol=0)


def test_nothing_to_do(gpu):
    values = torch.empty(0, device="cuda")
    offsets = torch.zeros(3, dtype=torch.int64, device="cuda")
    assert gpu.segmented_sum(values, offsets).tolist() == [0, 0]
    assert gpu.segmented_sum(values, offsets[:1]).tolist() == []
    assert gpu.ragged_gather(values, offsets, offsets, out=values).tolist() == [0, 0, 0, 0]
    assert gpu.ragged_gather(values, offsets, offsets[:0], out=values).tolist() == [0]


def test_work_is_ordered_in_the_current_stream(gpu):
    values, offsets = ragged()
    index = torch.arange(len(offsets) - 1, device="cuda")
    out = torch.zeros_like(values)
    busy = torch.rand(4096, 4096, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(20):
            busy = busy @ busy
        values.fill_(2)
        sums = gpu.segmented_sum(out, gpu.ragged_gather(values, offsets, index, out=out))
        assert torch.equal(sums, 2.0 * offsets.diff())


def test_each_call_makes_the_executors_gpu_current(gpu, monkeypatch):
    # With one GPU, only the guard itself can be seen.
    values, offsets = ragged()
    index = offsets[:1]
    out = torch.empty_like(values)
    guarded = []

    class Guard(torch.cuda.device):
        def __enter__(self):
            guarded.append(self.idx)
            return super().__enter__()

    monkeypatch.setattr(torch.cuda, "device", Guard)
    gpu.segmented_sum(values, offsets)
    gpu.ragged_gather(values, offsets, index, out=out)
    assert guarded == [gpu.device.index] * 2


def test_a_graph_replays_on_new_data(gpu):
    values, offsets = ragged()
    index = torch.zeros(50, dtype=torch.int64, device="cuda")
    out = torch.zeros(50 * max(LENGTHS), device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        doubled = 2 * gpu.segmented_sum(out, gpu.ragged_gather(values, offsets, index, out=out))

    def replay_and_compare():
        values.random_(0, 9)
        index.random_(0, len(offsets) - 1)
        graph.replay()
        expected = rows_by_slicing(values, offsets, index)
        assert torch.equal(out[: len(expected)], expected)
        assert torch.equal(doubled, 2 * plain.sum_by_index_add(values, offsets)[index])

    for _ in range(3):
        replay_and_compare()
    index[7] = -1
    graph.replay()
    with pytest.raises(cdp_torch.Fault, match="index names a row"):
        gpu.wait()
    replay_and_compare()


def test_the_workspace_is_pytorchs(gpu):
    before = torch.cuda.memory_allocated()
    other = cdp_torch.Executor(workspace_bytes=32 << 20)
    assert torch.cuda.memory_allocated() == before + (32 << 20)
    del other
    assert torch.cuda.memory_allocated() == before


def test_autograd_sees_that_out_was_written(gpu):
    values, offsets = ragged(repeats=1)
    out = torch.zeros(len(offsets) - 1, device="cuda")
    loss = (torch.ones_like(out, requires_grad=True) * out).sum()
    gpu.segmented_sum(values, offsets, out=out)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_mode(gpu):
    with torch.inference_mode():
        values, offsets = ragged(repeats=1)
        assert gpu.segmented_sum(values, offsets).double().sum() == values.double().sum()


def test_the_readmes_example(gpu):
    readme = (Path(__file__).parents[1] / "README.md").read_text()
    names = {}
    exec(readme.split("```python")[1].split("```")[0], names)
    assert names["out"].tolist() == [2, 3, 4, 5, 0, 1]
