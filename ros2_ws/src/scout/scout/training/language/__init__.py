"""Trains the language model on ALFRED's train split."""
