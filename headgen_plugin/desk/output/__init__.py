"""The results of `headgen write` and `check`: on standard output, or in a file by a run that can be resumed."""
