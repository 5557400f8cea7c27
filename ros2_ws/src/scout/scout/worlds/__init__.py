"""The built-in simulator and its rooms."""
