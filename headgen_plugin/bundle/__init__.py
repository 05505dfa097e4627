"""A trained model as one folder, and the class that writes headlines with it. Nothing here imports fairseq."""
