"""Back ends that answer prompts, and the translation of a batch of inputs with them."""
