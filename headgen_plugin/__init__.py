"""Headlines for news articles. This folder is also fairseq's `--user-dir`."""
