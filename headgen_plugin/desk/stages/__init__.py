"""The way of an article: read, select, generate, check, rank. `writer.py` calls them in that order."""
