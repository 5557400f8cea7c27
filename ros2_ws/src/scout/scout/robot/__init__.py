"""Dead reckoning and judging what an action did."""
