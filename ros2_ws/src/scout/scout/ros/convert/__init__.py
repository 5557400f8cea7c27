"""SCOUT's types to ROS messages and back, with nothing lost."""
