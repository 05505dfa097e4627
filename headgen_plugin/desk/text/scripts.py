"""What words are made of in any script, as parts of regular expressions. Python's `\\w` leaves out the marks."""

import unicodedata
from itertools import chain

_BLOCKS_WITH_MARKS = chain(range(0x300, 0x2100), range(0x2CE0, 0x30A0), range(0xA660, 0xAC00))
MARKS = "".join(mark for mark in map(chr, _BLOCKS_WITH_MARKS) if unicodedata.category(mark)[0] == "M") + "\u200c\u200d"
"""Accents, vowel signs and joiners, which belong to the letter before them."""

UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ece\u0edc-\u0edf\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer
    "\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"  # Japanese
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Chinese
)
"""The letters of the scripts that put no spaces between words."""
