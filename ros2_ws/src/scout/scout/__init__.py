"""SCOUT: mobile manipulation from a sentence and one RGB camera."""
