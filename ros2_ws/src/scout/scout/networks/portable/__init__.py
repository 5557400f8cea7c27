"""Networks that are written once, run by NumPy and trained by PyTorch.

They run a few times a task, in a process that should start without loading an engine.
"""
