"""The networks: torch modules, and in `portable` those that run without torch."""
