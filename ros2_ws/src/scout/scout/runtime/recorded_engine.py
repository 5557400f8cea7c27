"""What the GPU backends share: fixed buffers, and one CUDA graph between them."""

from collections.abc import Callable, Collection, Mapping

from torch import Tensor

from scout.runtime.cuda import Gpu
from scout.runtime.resident import Resident, fitting


class RecordedEngine:
    def __init__(
        self,
        gpu: Gpu,
        inputs: dict[str, Tensor],
        outputs: dict[str, Tensor],
        work: Callable[[int], None],
        resident: Collection[str],
    ) -> None:
        """`work` fills the outputs from the inputs, on the stream that it is given."""
        self._gpu, self._inputs, self._outputs = gpu, inputs, outputs
        self._uploads = {name: gpu.pinned(it) for name, it in inputs.items()}
        self._downloads = {
            name: gpu.pinned(it) for name, it in outputs.items() if name not in resident
        }

        def enqueue(stream: int) -> None:
            work(stream)
            for name, pinned in self._downloads.items():
                pinned.copy_(outputs[name], non_blocking=True)

        self._replay = gpu.recorded(enqueue)

    def run(self, inputs: Mapping[str, Resident]) -> dict[str, Resident]:
        for name, buffer in self._inputs.items():
            if not isinstance(source := fitting(inputs, name, buffer), Tensor):
                self._uploads[name].numpy()[...] = source
                source = self._uploads[name]
            buffer.copy_(source, non_blocking=True)
        self._replay()
        self._gpu.wait()
        return self._outputs | {name: it.numpy().copy() for name, it in self._downloads.items()}
