"""Benchmarks of finding things, after the four kinds that MTU3D is scored on."""
