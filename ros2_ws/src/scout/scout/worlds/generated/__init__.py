"""Seeded rooms and tasks that need no data files."""
