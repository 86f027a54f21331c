"""Selectors, which rank a pool's pairs for an input, and the indexes that they search."""
