"""Ragged operations on CUDA tensors, with no copy and no wait for the GPU.

Row r of a ragged tensor is `values[offsets[r] : offsets[r + 1]]`.
"""

import math

import torch

from . import _native
from ._checks import check_apart, check_offsets, check_tensor
from ._native import Fault

__all__ = ["Executor", "Fault"]

_NUMBERS = {
    torch.float32: _native.Number.float32,
    torch.float64: _native.Number.float64,
    torch.int32: _native.Number.int32,
    torch.int64: _native.Number.int64,
}


class Executor:
    """Runs on PyTorch's current stream of one GPU, also while that is being captured.

    A wrong argument raises TypeError or ValueError at once. What only the GPU can see, such as an
    index out of range, raises Fault from `wait`, or from a later operation. The executor can then
    be used again. It is for one thread at a time, and must outlive the graphs that captured it.
    """

    def __init__(
        self, device: torch.device | str | int = "cuda", workspace_bytes: int = 256 << 20
    ) -> None:
        """The workspace comes from PyTorch's allocator."""
        device = torch.device(device)
        if device.type != "cuda":
            raise ValueError(f"cdp_torch runs on CUDA, not on {device}. Give 'cuda' or 'cuda:N'.")
        if not torch.cuda.is_available():
            raise Fault("PyTorch sees no GPU. Check the driver, and that PyTorch is a CUDA build.")
        if not 256 << 10 <= workspace_bytes <= 256 << 30:
            raise ValueError(f"workspace_bytes is {workspace_bytes}. Give from 256 KiB to 256 GiB.")
        with torch.cuda.device(device):
            if torch.cuda.is_current_stream_capturing():
                raise Fault("A graph is being captured. Make the Executor before the capture.")
            workspace = torch.empty(workspace_bytes, dtype=torch.uint8, device=device)
            # Work in this stream may still be using that memory, and runs may go to other streams.
            torch.cuda.current_stream().synchronize()
            self._native = _native.Executor(workspace)
        self.device: torch.device = workspace.device

    def ragged_gather(
        self, values: torch.Tensor, offsets: torch.Tensor, index: torch.Tensor, *, out: torch.Tensor
    ) -> torch.Tensor:
        """Packs rows `index` into the start of `out`, and returns their offsets there.

        `values` may have any dtype, and more dimensions. The rest of `out` is left as it is.
        """
        check_tensor("values", values, self.device, flat=False)
        check_offsets(offsets, self.device)
        check_tensor("index", index, self.device, [torch.int64])
        check_tensor("out", out, self.device, [values.dtype], flat=False)
        if out.shape[1:] != values.shape[1:]:
            raise ValueError(
                f"out has shape {tuple(out.shape)}, and values {tuple(values.shape)}. "
                "Make them differ only in the first dimension."
            )
        check_apart(out, values=values, offsets=offsets, index=index)

        element_bytes = math.prod(values.shape[1:]) * values.element_size()
        out_offsets = torch.empty(len(index) + 1, dtype=torch.int64, device=self.device)
        with torch.cuda.device(self.device):
            stream = torch.cuda.current_stream().cuda_stream
            self._native.gather(values, offsets, element_bytes, index, out, out_offsets, stream)
        torch.autograd.graph.increment_version(out)
        return out_offsets

    def segmented_sum(
        self, values: torch.Tensor, offsets: torch.Tensor, *, out: torch.Tensor | None = None
    ) -> torch.Tensor:
        """Returns the sum of each row, in the dtype of `values`, and in `out` if that is given."""
        check_tensor("values", values, self.device, _NUMBERS)
        check_offsets(offsets, self.device)
        rows = len(offsets) - 1
        if out is None:
            out = torch.empty(rows, dtype=values.dtype, device=self.device)
        else:
            check_tensor("out", out, self.device, [values.dtype])
            if len(out) != rows:
                raise ValueError(f"out has {len(out)} elements. Give it {rows}, one for each row.")
            check_apart(out, values=values, offsets=offsets)

        with torch.cuda.device(self.device):
            stream = torch.cuda.current_stream().cuda_stream
            self._native.sum(values, offsets, _NUMBERS[values.dtype], out, stream)
        torch.autograd.graph.increment_version(out)
        return out

    def wait(self) -> None:
        """Blocks until all of this executor's work has ended, replays included. Raises Fault."""
        self._native.wait()
