"""A real robot's topics and actions, in the terms of `scout.robot`."""
