"""Rewrites of the exported ONNX graphs, for the hardware that runs them."""
