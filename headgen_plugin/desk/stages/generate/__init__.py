"""Stage 3: a beam search for headlines that keep the guarantees. It knows nothing of truth."""
