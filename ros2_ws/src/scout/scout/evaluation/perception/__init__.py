"""Measures the scene model against the built-in simulator's truth."""
