"""AI2-THOR 2.1.0, the official simulator of ALFRED, through its own client."""
