"""ALFRED's episodes, goal conditions and metrics."""
