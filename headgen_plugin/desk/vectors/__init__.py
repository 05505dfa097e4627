"""Sentence vectors for new articles."""
