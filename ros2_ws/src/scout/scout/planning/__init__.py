"""The long-term and short-term planners."""
