"""Beam search, its guarantees, and warnings on a finished headline. Importing the package loads nothing."""
