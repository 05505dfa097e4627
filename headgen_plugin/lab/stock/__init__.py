"""Data that a researcher binarised with the stock fairseq-preprocess: what stands in for a text pipeline."""
