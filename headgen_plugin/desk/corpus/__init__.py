"""Articles, the formats that they come in, and the filters on article and headline pairs.

Start at readers.py, which lists the formats. Each has a module that recognises a `Source` and yields its `Article`s.
"""
