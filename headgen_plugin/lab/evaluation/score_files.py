"""Scoring a file of headlines against files of references, item by item."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from headgen_plugin.desk.corpus import aligned, gigaword, jsonl, mediawiki, wordpress
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import COMMON, Columns
from headgen_plugin.desk.corpus.readers import is_named_as_corpus, read_source
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.rouge import CorpusScore, Rouge
from headgen_plugin.lab.evaluation.score_summary import ScoreSummary

# A brace alone isn't enough: a headline may start with one.
_JSON_OBJECT = re.compile(r'\{\s*"[^"]*"\s*:')


class _Item(NamedTuple):
    place: str
    references: tuple[str, ...]


def score_files(
    hypotheses: Path, references: Sequence[Path], rouge: Rouge, *, encoding: str = "utf-8", columns: Columns = COMMON
) -> CorpusScore:
    """Score a file of headlines.

    Each of `references` covers the whole test set, and adds its references to those of every item.
    """
    headlines = _read_hypotheses(_open(hypotheses, encoding, columns))
    files = [_read_references(_open(path, encoding, columns), len(headlines)) for path in references]
    for path, items in zip(references, files, strict=True):
        if len(items) != len(headlines):
            raise UserError(
                f"{hypotheses} has {len(headlines)} lines but {path} has {len(items)} items. Give exactly one "
                "headline per item, in the same order. A blank line counts, and a carriage return alone ends no line."
            )
    if not headlines:
        raise UserError(f"{hypotheses} is empty. Give one headline a line.")
    pooled = []
    for number, row in enumerate(zip(*files, strict=True), start=1):
        texts = [text for item in row for text in item.references]
        if not texts:
            places = "; ".join(item.place for item in row)
            raise UserError(f"Item {number} has no reference ({places}). Add one, or remove the item from every file.")
        pooled.append(texts)
    return rouge.corpus(headlines, pooled)


def read_for_checking(
    hypotheses: Sequence[Path], references: Sequence[Path], *, encoding: str = "utf-8", columns: Columns = COMMON
) -> tuple[list[Article], dict[str, list[list[str]]]]:
    """The articles of the first reference that is a corpus, and each file's headlines as one run."""
    corpora = (source for path in references if _is_corpus(source := _open(path, encoding, columns)))
    articles = list(read_source(corpus)) if (corpus := next(corpora, None)) else []
    if not any(article.text.strip() for article in articles):
        raise UserError(f"--support needs the articles, and {references[0]} has only headlines. Give the test corpus.")
    return articles, {str(path): [_read_hypotheses(_open(path, encoding, columns))] for path in hypotheses}


def summarise(result: CorpusScore) -> ScoreSummary:
    means = {metric: asdict(score) for metric, score in result.mean.items()}
    counts = {"items": len(result.items), "empty_hypotheses": result.empty_hypotheses}
    return ScoreSummary.model_validate({**means, **counts, "signature": result.signature})


def _read_hypotheses(source: Source) -> list[str]:
    # JSON Lines have the right number of lines, so they would be scored, keys and all, without complaint.
    if jsonl.is_named(source) or (not is_named_as_corpus(source) and _JSON_OBJECT.match(source.opening())):
        raise UserError(
            f"{source.name} holds JSON. Name the headlines first, as text with one a line, then the references."
        )
    if is_named_as_corpus(source):
        raise UserError(f"{source.name} isn't plain text. Name the headlines first, as a .txt file with one a line.")
    return list(source.lines)


def _read_references(source: Source, expected: int) -> list[_Item]:
    if _is_corpus(source):
        return [_Item(f"{source.name}, id {article.id}", article.headlines) for article in read_source(source)]
    lines = list(source.lines)
    # Editors leave blank lines at the end. Past the last hypothesis they can't be items.
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    return [_Item(f"{source.name}, line {at}", (line,) if line.strip() else ()) for at, line in enumerate(lines, 1)]


def _open(path: Path, encoding: str, columns: Columns) -> Source:
    if not path.exists():
        raise UserError(f"{path} doesn't exist. Check the path.")
    return Source.of(path, encoding, columns)


def _is_corpus(source: Source) -> bool:
    if is_named_as_corpus(source) or _is_article_half(source) or _JSON_OBJECT.match(source.opening()):
        return True
    return gigaword.is_file(source) or wordpress.matches(source) or mediawiki.matches(source)


def _is_article_half(source: Source) -> bool:
    """Of a line-aligned corpus, `test.src` stands for the corpus, while `test.tgt` is just a text file."""
    assert source.path is not None
    return aligned.matches(source) and source.path in aligned.without_partners(list(source.path.parent.iterdir()))
