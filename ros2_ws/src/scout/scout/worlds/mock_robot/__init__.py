"""A wheeled robot in the built-in simulator, with the flaws of a real one."""
