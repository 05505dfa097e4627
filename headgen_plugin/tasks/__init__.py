"""The `dual_source` task. With `models/` and `criterions/`, this is the only code that imports fairseq."""
