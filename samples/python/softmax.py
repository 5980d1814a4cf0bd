"""Takes the softmax of each row of a ragged batch of tensors, and checks it against PyTorch."""

from pathlib import Path

import torch

import cdpkit

ROWS = 10_000
torch.manual_seed(1)
lengths = (8 / torch.rand(ROWS) ** 0.9 - 8).clamp(max=1e6).long()  # Most are short, a few are huge.
offset = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)]).cuda()
scores = torch.randn(int(lengths.sum()), device="cuda")
out = torch.empty_like(scores)

module = cdpkit.Module(Path(__file__).with_suffix(".cu"))
with cdpkit.Executor() as gpu:
    gpu.run(module["softmax"], -(-ROWS // 128), 128, out, scores, offset, ROWS)

expected = torch.cat([row.softmax(0) for row in scores.split(lengths.tolist())])
torch.testing.assert_close(out, expected, rtol=1e-4, atol=0)
print(f"{ROWS} rows of {lengths.min()} to {lengths.max()} scores agree with PyTorch")
