"""A trained model as one folder, and the class that writes headlines with it. Nothing here imports fairseq."""

BATCH_SIZE = 16
"""How many articles are searched together. It is here so that `--help` can show it without importing torch."""
