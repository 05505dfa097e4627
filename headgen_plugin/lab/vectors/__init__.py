"""Sentence vectors in training: learning them, storing them, and taking them away."""
