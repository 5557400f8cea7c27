"""Finds out whether there is a GPU. Where there is none, torch isn't imported."""

import ctypes

from scout.core.errors import SetupError


def cuda_device() -> str:
    """PyTorch's name for the GPU. CUDA_VISIBLE_DEVICES chooses among several."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise SetupError("there is no NVIDIA driver") from None
    if code := driver.cuInit(0):
        raise SetupError(f"the NVIDIA driver finds no usable GPU (CUDA error {code})")
    import torch

    if not torch.cuda.is_available():
        raise SetupError(f"PyTorch {torch.__version__} can't use this GPU and driver")
    return "cuda"
