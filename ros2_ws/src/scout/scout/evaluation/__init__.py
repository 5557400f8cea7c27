"""Scoring splits and timing the stack."""
