"""The `combine` criterion."""
