"""The architectures as fairseq models."""
