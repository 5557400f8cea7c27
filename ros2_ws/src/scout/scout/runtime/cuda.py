"""All that the GPU backends ask of CUDA itself, through PyTorch."""

from collections.abc import Callable

import torch
from torch import Tensor


class Gpu:
    def __init__(self, device: str) -> None:
        self.device, self.name = device, torch.cuda.get_device_name(device)
        major, minor = torch.cuda.get_device_capability(device)
        self.sm = 10 * major + minor

    def pinned(self, like: Tensor) -> Tensor:
        return torch.empty(like.shape, dtype=like.dtype, pin_memory=True)

    def recorded(self, work: Callable[[int], None]) -> Callable[[], None]:
        """`work` enqueues on the stream that it is given. The result repeats it as a CUDA graph."""
        stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()  # type: ignore[no-untyped-call]
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            work(stream.cuda_stream)  # a first run sets things up, and can't be recorded
        stream.synchronize()
        with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
            work(stream.cuda_stream)
        return graph.replay

    def wait(self) -> None:
        torch.cuda.current_stream().synchronize()
