"""Exports networks and runs them as compiled engines."""
