"""A sentence's words and marks, and what the parser reads of each."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from headgen_plugin.desk.text.english import ABBREVIATIONS
from headgen_plugin.desk.text.numbers import CURRENCIES
from headgen_plugin.desk.text.scripts import MARKS

SPELLINGS = 4096
"""How many rows a word's ending and its shape are hashed into."""
_RUN = rf"[\w{MARKS}]++"
# Each of these is one token: Mr., U.S., U.S.-led, $4.2bn, -17, 5%, didn't, and the 's of Iran's.
_TOKEN = re.compile(
    rf"(?i:{'|'.join(sorted(ABBREVIATIONS - {'no'}))})\.(?= )|"
    r"(?<=[\w.])['’][sS]\b|(?:[^\W\d]\.){{2,}}+(?![\w-])|[A-Z]\.(?= )|"
    rf"(?:(?<!\S)[-−](?=[\d.{CURRENCIES}]))?[#@{CURRENCIES}]?(?:(?<!\w)\.(?=\d))?{_RUN}"
    rf"(?:(?:[.%]?-|[.&/{CURRENCIES}]|['’](?![sS]\b)|(?<=\d)[,:–](?=\d)){_RUN})*%?|-+|\S"
)


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation."""
    return token in "&%" or any(map(str.isalnum, token))


def tokens_of(sentence: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(sentence))


def features(words: Sequence[str], rows: Mapping[str, int]) -> np.ndarray:
    """[words, 3]: each one's row among the known words, or 0, and the rows of its ending and its shape."""
    straight = (word.translate(_STRAIGHT) for word in words)
    return np.array([(rows.get(word.lower(), 0), *_spelling(word)) for word in straight])


_STRAIGHT = str.maketrans("“”‘’—–", "\"\"''--")


@lru_cache(maxsize=10_000)
def _spelling(word: str) -> tuple[int, int]:
    shape = re.sub(r"(.)\1+", r"\1\1", "".join(map(_kind, word)))[:5]
    return crc32(ascii(word.lower()[-3:]).encode()) % SPELLINGS, crc32(ascii([shape]).encode()) % SPELLINGS


def _kind(character: str) -> str:
    return "9" if character.isdigit() else "A" if character.isupper() else "a" if character.isalpha() else character
