"""What the feature-rich encoder knows of a word (thesis section 3.3.1): part of speech, entity, TF and IDF."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from headgen_plugin.desk.text.parses import ParsedWord

# Trained models know a tag by its place here. 0 stands for any other, and for none.
_TAGS = """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ
    WDT WP WP$ WRB $ `` '' , . : -LRB- -RRB- HYPH
""".split()  # noqa: SIM905
# Stanford's name, and then spaCy's, so that a model trained on one can be run on the other.
_ENTITIES = (
    "PERSON",
    "LOCATION GPE LOC FAC",
    "ORGANIZATION ORG",
    "MISC NORP EVENT PRODUCT WORK_OF_ART LAW LANGUAGE",
    "DATE DURATION SET",
    "TIME",
    "MONEY",
    "PERCENT",
    "NUMBER CARDINAL QUANTITY",
    "ORDINAL",
)
_TAG_IDS = {tag: number for number, tag in enumerate(_TAGS, 1)}
_ENTITY_IDS = {name: number for number, names in enumerate(_ENTITIES, 1) for name in names.split()}
TF_BINS, IDF_BINS = 5, 10
FEATURE_SIZES = (len(_TAGS) + 1, len(_ENTITIES) + 1, TF_BINS + 1, IDF_BINS + 1)
_TERM = re.compile(r"\w+|\S")


def terms(sentences: Iterable[str]) -> list[str]:
    return _TERM.findall(" ".join(sentences).lower())


@dataclass(frozen=True)
class Frequencies:
    """The training corpus's document frequencies, for IDF."""

    articles: int
    counts: dict[str, int]
    """How many of the articles have each term. One that only one has is left out, as a new article's own would be."""

    @classmethod
    def count(cls, articles: Iterable[Sequence[str]]) -> "Frequencies":
        counts: Counter[str] = Counter()
        total = 0
        for sentences in articles:
            total += 1
            counts.update(set(terms(sentences)))
        return cls(total, {term: count for term, count in sorted(counts.items()) if count > 1})

    def idf_bin(self, term: str) -> int:
        """log(articles / count), in equal bins from 1 up."""
        share = 1 - math.log(self.counts.get(term, 1)) / math.log(max(self.articles, 2))
        return min(int(share * IDF_BINS) + 1, IDF_BINS)


def word_features(words: Sequence[ParsedWord], sentences: Sequence[str], frequencies: Frequencies) -> np.ndarray:
    """[words, 4]. The TF bins are 1, 2 to 3, 4 to 7, 8 to 15 and more occurrences in the article's `sentences`."""
    counts, rows = Counter(terms(sentences)), []
    for word in words:
        term = max(terms([word.text]), key=len, default="")
        tf_bin = min(counts[term].bit_length(), TF_BINS)
        rows.append((_TAG_IDS.get(word.tag, 0), _ENTITY_IDS.get(word.entity, 0), tf_bin, frequencies.idf_bin(term)))
    return np.array(rows, dtype=np.uint8).reshape(-1, len(FEATURE_SIZES))


def align(pieces: Sequence[bytes], words: Sequence[ParsedWord], as_read: Callable[[str], str]) -> list[int | None]:
    """The word that each piece of text is part of. A parse may have a dateline, or other quotation marks."""
    spelled = [as_read(word.text).encode() for word in words]
    owners = [index for index, word in enumerate(spelled) for _ in word]
    numbers = [number for number, piece in enumerate(pieces) for _ in piece]
    found: dict[int, int] = {}
    matcher = SequenceMatcher(None, b"".join(pieces), b"".join(spelled), autojunk=False)
    for ours, theirs, size in matcher.get_matching_blocks():
        for offset in range(size):
            found.setdefault(numbers[ours + offset], owners[theirs + offset])
    return [found.get(number) for number in range(len(pieces))]
