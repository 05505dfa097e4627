"""Training the built-in parser, by imitating spaCy's."""
