"""The stemmer of ROUGE-1.5.5: a list of irregular forms, then a variant of Porter's algorithm."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

from nltk.stem.porter import PorterStemmer

from headgen_plugin.errors import UserError

SHORTEST_STEMMED = 4
EXCEPTION_FILES = ("adj.exc", "noun.exc", "adv.exc", "verb.exc")
"""In loading order: a word listed twice takes its later entry."""

_STEP4_PASSES = (
    ("al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ou", "ism", "ate", "iti", "ous", "ive", "ize"),
    ("ment",),
    ("ent", "sion", "tion"),
)


class _PerlPorter(PorterStemmer):
    """Porter's step 4 removes one suffix. Perl's makes three passes, so "accidental" loses both -al and -ent."""

    def _step4(self, word: str) -> str:
        for suffixes in _STEP4_PASSES:
            suffix = next((suffix for suffix in suffixes if word.endswith(suffix)), "")
            # The s or t of -sion and -tion belongs to the stem.
            stem = word.removesuffix("ion" if suffix.endswith("ion") else suffix)
            if suffix and self._measure(stem) > 1:
                word = stem
        return word


_porter = lru_cache(maxsize=100_000)(_PerlPorter(PorterStemmer.MARTIN_EXTENSIONS).stem)


class Stemmer:
    """Maps a lower-case word to the form that ROUGE compares. `exceptions` is a folder of WordNet `.exc` files."""

    def __init__(self, exceptions: Path | None = None) -> None:
        self._irregular = {} if exceptions is None else _read_exceptions(exceptions)

    def __call__(self, word: str) -> str:
        if len(word) < SHORTEST_STEMMED:
            return word
        return self._irregular.get(word) or _porter(word)

    @property
    def exceptions_id(self) -> str:
        """Names the list by its content, so that two copies of it give one signature."""
        if not self._irregular:
            return "none"
        return hashlib.sha256(json.dumps(self._irregular, sort_keys=True).encode()).hexdigest()[:8]


def _read_exceptions(folder: Path) -> dict[str, str]:
    paths = [folder / name for name in EXCEPTION_FILES if (folder / name).is_file()]
    if not paths:
        raise UserError(f"{folder} holds none of {', '.join(EXCEPTION_FILES)}. Name WordNet's exception folder.")
    irregular = {}
    for path in paths:
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
            words = line.split()
            if len(words) == 1:
                raise UserError(f"{path}, line {number}: {words[0]!r} has no base form. Write lines like 'mice mouse'.")
            if words:
                irregular[words[0]] = words[1]
    return irregular
