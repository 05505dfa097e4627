"""From sentences to the arrays that a model reads."""
