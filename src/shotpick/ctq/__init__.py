"""CTQScorer (Kumar et al. 2023): a selector that is trained on a model's translations and their scores."""
