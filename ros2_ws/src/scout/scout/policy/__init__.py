"""The switch policy and its skills."""
