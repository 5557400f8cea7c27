"""Gets ALFRED and builds its rooms from AI2-THOR's Unity project. No agent code imports this."""
