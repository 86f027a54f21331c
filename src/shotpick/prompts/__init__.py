"""Turning examples into a prompt, and a model's output into a translation."""
