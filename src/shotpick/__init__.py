"""Pick the examples for a language model's translation prompt, translate, and score."""
