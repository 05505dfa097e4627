"""The grammar of an English sentence: its dependency tree, from a small built-in parser."""
