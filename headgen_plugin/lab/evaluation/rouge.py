"""ROUGE-1, -2 and -L with the results of the Perl script ROUGE-1.5.5, the one that papers report.

rouge-score does the matching. The byte limit, the tokens, the stemmer and the pooling of references are Perl's.
"""

import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import regex
from rouge_score.rouge_scorer import RougeScorer

from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.stemmer import Stemmer

logger = logging.getLogger(__name__)

METRICS = {"rouge1": 1, "rouge2": 2, "rougeL": 1}
"""Each metric, with the number of tokens in the unit that it counts."""

PRESETS: dict[str, dict[str, Any]] = {"gigaword": {}, "duc2004": {"byte_limit": 75}}

DAMAGED_SHARE_TO_WARN = 0.1
"""English news, with its few accented names, stays far below this."""

_ASCII_TOKEN = re.compile(rb"[a-z0-9]+")
# Scripts that are written without spaces count a character, with its marks, as a token.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNICODE_TOKEN = regex.compile(
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|(?:[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]\p{{M}}*)+", regex.VERSION1
)
_DISCARDED_LETTER = regex.compile(r"[[\p{L}\p{M}\p{Nd}]--\p{ASCII}]", regex.VERSION1)


@dataclass(frozen=True)
class Score:
    """One metric's three figures, from 0 to 100."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class CorpusScore:
    """The scores of a test set: `items` in input order, and their plain `mean`."""

    mean: dict[str, Score]
    items: tuple[dict[str, Score], ...]
    empty_hypotheses: int
    signature: str


class _AlreadyTokenised:
    tokenize = staticmethod(str.split)


class Rouge:
    """A scorer. The defaults are the `gigaword` preset, Perl's `-m -n 2 -a`.

    Args:
        byte_limit: cut hypotheses and references to this many bytes of UTF-8 (Perl's `-b`).
        unicode: keep the letters and digits of every script. Perl keeps only a-z and 0-9.
        exceptions: a folder of WordNet `.exc` files, whose irregular forms take precedence over the stemmer.
        language: any but English has Unicode tokens, which aren't stemmed.
    """

    def __init__(
        self,
        *,
        byte_limit: int | None = None,
        unicode: bool = False,
        exceptions: Path | None = None,
        language: Language = ENGLISH,
    ) -> None:
        if byte_limit is not None and byte_limit < 1:
            raise UserError(f"The byte limit is {byte_limit}. Give 1 or more, or None for no limit.")
        if exceptions and language != ENGLISH:
            raise UserError(f"WordNet's irregular forms are English. Leave out --exceptions for {language.code}.")
        self.byte_limit = byte_limit
        self.language = language
        self.unicode = unicode or language != ENGLISH
        self._stem = Stemmer(exceptions)
        self._matcher = RougeScorer(list(METRICS), tokenizer=_AlreadyTokenised())

    @classmethod
    def preset(
        cls, name: str, *, unicode: bool = False, exceptions: Path | None = None, language: Language = ENGLISH
    ) -> "Rouge":
        """The settings under which a benchmark's results are published."""
        if name not in PRESETS:
            raise UserError(f"There is no ROUGE preset {name!r}. Choose {' or '.join(PRESETS)}.")
        return cls(**PRESETS[name], unicode=unicode, exceptions=exceptions, language=language)

    @property
    def signature(self) -> str:
        """Every setting that changes a score. Only scores with the same signature can be compared."""
        return (
            f"ROUGE-1.5.5|stem:{'porter' if self.language == ENGLISH else 'none'}|exceptions:{self._stem.exceptions_id}"
            f"|bytes:{self.byte_limit or 'all'}|tokens:{'unicode' if self.unicode else 'ascii'}"
        )

    def tokens(self, text: str) -> list[str]:
        """The stems that are compared."""
        kept = text.encode(errors="surrogatepass")[: self.byte_limit]
        if self.unicode:
            # The limit may have cut the last character in half.
            words = _UNICODE_TOKEN.findall(unicodedata.normalize("NFKC", kept.decode(errors="ignore")).casefold())
        else:
            # Lower-cased as bytes, because str.lower() would turn the İ of İzmir into an ASCII letter.
            words = [word.decode() for word in _ASCII_TOKEN.findall(kept.lower())]
        return [self._stem(word) for word in words] if self.language == ENGLISH else words

    def score(self, hypothesis: str, references: Sequence[str]) -> dict[str, Score]:
        """Score one item. Hits and lengths are summed over the references, not taken from the best of them."""
        if isinstance(references, str):
            raise TypeError("references must be a sequence of strings: put a single reference in a list")
        if not references:
            raise UserError("There is no reference to score against. Give at least one.")
        written = self.tokens(hypothesis)
        wanted = [self.tokens(reference) for reference in references]
        matches = [self._matcher.score(" ".join(tokens), " ".join(written)) for tokens in wanted]
        scores = {}
        for metric, order in METRICS.items():
            written_units = max(len(written) - order + 1, 0)
            wanted_units = sum(max(len(tokens) - order + 1, 0) for tokens in wanted)
            # rouge-score returns only ratios, and pooling needs the counts behind them.
            hits = sum(round(match[metric].precision * written_units) for match in matches)
            scores[metric] = _from_counts(hits, written_units * len(wanted), wanted_units)
        return scores

    def corpus(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> CorpusScore:
        """Score a test set; `references[i]` holds those of `hypotheses[i]`. An empty hypothesis counts, as 0."""
        if len(hypotheses) != len(references):
            raise UserError(
                f"There are {len(hypotheses)} hypotheses but references for {len(references)} items. "
                "Give one hypothesis per item, an empty one if need be."
            )
        if not hypotheses:
            raise UserError("There is nothing to score. Give at least one hypothesis.")
        for number, texts in enumerate(references, start=1):
            if not texts:
                raise UserError(f"Item {number} has no reference. Give it one, or leave the item out.")
        items = tuple(map(self.score, hypotheses, references))
        if not self.unicode:
            _warn_of_discarded_letters([*hypotheses, *(text for texts in references for text in texts)])
        empty = sum(not hypothesis.strip() for hypothesis in hypotheses)
        return CorpusScore(mean_scores(items), items, empty, self.signature)


def mean_scores(items: Sequence[dict[str, Score]]) -> dict[str, Score]:
    """The plain mean of each figure. Perl prints a mean of bootstrap means, which only adds sampling noise."""
    return {
        metric: Score(
            precision=fmean(item[metric].precision for item in items),
            recall=fmean(item[metric].recall for item in items),
            f1=fmean(item[metric].f1 for item in items),
        )
        for metric in METRICS
    }


def _from_counts(hits: int, written: int, wanted: int) -> Score:
    if not hits:
        return Score(0.0, 0.0, 0.0)
    return Score(precision=100 * hits / written, recall=100 * hits / wanted, f1=200 * hits / (written + wanted))


def _warn_of_discarded_letters(texts: Sequence[str]) -> None:
    words = [word for text in texts for word in text.split()]
    damaged = sum(_DISCARDED_LETTER.search(word) is not None for word in words)
    if damaged > DAMAGED_SHARE_TO_WARN * len(words):
        logger.warning(
            "Warning: %.0f%% of the words have letters outside a-z, which ROUGE-1.5.5 discards. "
            "Give the --language, or use the Unicode mode (--unicode), to keep them.",
            100 * damaged / len(words),
        )
