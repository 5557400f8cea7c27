"""From an instruction to ranked goals and subgoals."""
