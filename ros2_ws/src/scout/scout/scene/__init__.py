"""The stateful semantic map and object memory."""
