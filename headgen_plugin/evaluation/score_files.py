"""Scoring a file of headlines against files of references, item by item."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from headgen_plugin.corpus import aligned, gigaword, jsonl, plain
from headgen_plugin.corpus.lines import read_lines
from headgen_plugin.corpus.readers import read_articles
from headgen_plugin.corpus.source import Source
from headgen_plugin.errors import UserError
from headgen_plugin.evaluation.rouge import CorpusScore, Rouge
from headgen_plugin.evaluation.score_summary import ScoreSummary

# A brace alone isn't enough: a headline may start with one.
_JSON_OBJECT = re.compile(r'\{\s*"[^"]*"\s*:')


class _Item(NamedTuple):
    place: str
    references: tuple[str, ...]


def score_files(hypotheses: Path, references: Sequence[Path], rouge: Rouge, *, encoding: str = "utf-8") -> CorpusScore:
    """Each of `references` covers the whole test set, and adds its references to those of every item."""
    headlines = _read_hypotheses(hypotheses, encoding)
    columns = [_read_references(path, encoding, len(headlines)) for path in references]
    for path, column in zip(references, columns, strict=True):
        if len(column) != len(headlines):
            raise UserError(
                f"{hypotheses} has {len(headlines)} lines but {path} has {len(column)} items. Give exactly one "
                "headline per item, in the same order. A blank line counts, and a carriage return alone ends no line."
            )
    if not headlines:
        raise UserError(f"{hypotheses} is empty. Give one headline a line.")
    pooled = []
    for number, row in enumerate(zip(*columns, strict=True), start=1):
        texts = [text for item in row for text in item.references]
        if not texts:
            places = "; ".join(item.place for item in row)
            raise UserError(f"Item {number} has no reference ({places}). Add one, or remove the item from every file.")
        pooled.append(texts)
    return rouge.corpus(headlines, pooled)


def summarise(result: CorpusScore) -> ScoreSummary:
    means = {metric: asdict(score) for metric, score in result.mean.items()}
    counts = {"items": len(result.items), "empty_hypotheses": result.empty_hypotheses}
    return ScoreSummary.model_validate({**means, **counts, "signature": result.signature})


def _read_hypotheses(path: Path, encoding: str) -> list[str]:
    source = _open(path, encoding)
    # JSON Lines have the right number of lines, so they would be scored, keys and all, without complaint.
    if _JSON_OBJECT.match(source.opening()):
        raise UserError(f"{path} holds JSON. Name the headlines first, as text with one a line, then the references.")
    return list(source.lines)


def _read_references(path: Path, encoding: str, expected: int) -> list[_Item]:
    source = _open(path, encoding)
    if source.is_folder or _is_article_half(path, source) or gigaword.is_file(source):
        articles = read_articles([path], encoding=encoding)
    elif jsonl.is_named(source) or _JSON_OBJECT.match(source.opening()):
        articles = jsonl.read(source)
    else:
        lines = list(source.lines)
        # Editors leave blank lines at the end. Past the last hypothesis they can't be items.
        while len(lines) > expected and not lines[-1].strip():
            lines.pop()
        return [_Item(f"{path}, line {at}", (line,) if line.strip() else ()) for at, line in enumerate(lines, start=1)]
    return [_Item(f"{path}, id {article.id}", article.headlines) for article in articles]


def _open(path: Path, encoding: str) -> Source:
    if not path.exists():
        raise UserError(f"{path} doesn't exist. Check the path.")
    source = Source(str(path), read_lines(path, encoding), encoding, path)
    if not source.is_folder and plain.has_foreign_suffix(source):
        raise UserError(f"{path}: {source.suffix} files can't be scored. Save the headlines as text, one a line.")
    return source


def _is_article_half(path: Path, source: Source) -> bool:
    """Of a line-aligned corpus, `test.src` stands for the corpus, while `test.tgt` is just a text file."""
    return aligned.matches(source) and path in aligned.without_partners(list(path.parent.iterdir()))
