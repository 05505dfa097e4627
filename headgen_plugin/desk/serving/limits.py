"""What one request, and all of them together, may ask of the server. docs/serving.md states the same."""

BODY_BYTES = 2**20
BODY_SECONDS = 30.0
ARTICLES = 64
CANDIDATES = 10
BEAM = 10
MAX_TOKENS = 128
HEADLINE_CHARS = 300
REQUIRED_PHRASES = 5
BANNED_PHRASES = 100
PHRASE_CHARS = 100
ID_CHARS = 200
BOOST = 100
SLOTS = 16
PASSAGE_SPANS = 100
FILE_BYTES = 8 * 2**20
"""A Word document holds its pictures, so a file may be larger than any other body."""
FILE_CHARS = 1_000_000

OPEN_REQUESTS = 128
"""Being received or answered. With `BODY_BYTES`, it bounds the memory that waiting text can take."""
QUEUED_ARTICLES = 256
"""In each lane, so that large requests can't take the places of small ones."""
SMALL_REQUEST = 8
"""The most work, in ordinary articles, that goes into the lane for small requests."""
ARTICLE_STEPS = 2000
"""Decoder steps, summed over an article's hypotheses."""
SEARCH_BYTES = 256 * 2**20
"""The decoder's state in one search. Its peak is about three times that."""
STALL_SECONDS = 120
STOP_SECONDS = 5
