"""Collects searches, and trains the reasoner on them."""
