"""MTU3D's dynamic spatial memory bank: one entry for each object that the robot has seen."""
