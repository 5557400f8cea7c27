"""The TensorRT backend, for TensorRT for RTX and for classic TensorRT 10 and 11."""
