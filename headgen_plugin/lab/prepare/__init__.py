"""From a corpus to a data directory, one stage per module."""
