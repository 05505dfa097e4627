"""Stage 4: whether an article supports a headline, whoever wrote it."""
