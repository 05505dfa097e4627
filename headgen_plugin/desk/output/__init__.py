"""`headgen write`: results on standard output, or in a file by a run that can be resumed."""
