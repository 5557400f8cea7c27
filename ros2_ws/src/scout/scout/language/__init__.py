"""Instruction -> ranked goals -> subgoals."""
