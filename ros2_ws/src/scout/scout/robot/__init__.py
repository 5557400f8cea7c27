"""The robot's side of the agent: dead reckoning on a grid, or real sensors, control and safety."""
