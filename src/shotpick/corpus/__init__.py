"""Parallel text: fetching, reading, tokenizing, cleaning and splitting it."""
