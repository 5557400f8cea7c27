"""Looks that iTHOR's rooms lack, added as a room is loaded."""
