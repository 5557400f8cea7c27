"""Assembles the agent and runs it through episodes."""
