"""What words are made of in any script, as parts of regular expressions. Python's `\\w` leaves out the marks."""

import unicodedata
from itertools import chain, groupby

_BLOCKS_WITH_MARKS = chain(range(0x300, 0x2100), range(0x2CE0, 0x30A0), range(0xA660, 0xAC00))
_RUNS = groupby(map(chr, _BLOCKS_WITH_MARKS), lambda character: unicodedata.category(character)[0] == "M")
# As ranges, which compile several times faster than the single characters.
MARKS = "".join(f"{run[0]}-{run[-1]}" for run in (list(run) for is_mark, run in _RUNS if is_mark)) + "\u200c\u200d"
"""Accents, vowel signs and joiners, which belong to the letter before them."""

UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ece\u0edc-\u0edf\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer
    "\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"  # Japanese
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Chinese
)
"""The letters of the scripts that put no spaces between words."""
