"""Line-aligned files: one article a line, and its headline on the same line of a partner file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from headgen_plugin.desk.corpus.archives import uncompressed
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

_ENDINGS = {
    ".article.txt": ".title.txt",
    ".article.filter.txt": ".title.filter.txt",
    ".src": ".tgt",
    ".source": ".target",
}
_INPUT = "input.txt"
_REFERENCE = re.compile(r"task1_ref\d*\.txt")


def matches(source: Source) -> bool:
    """Whether it is either half of a pair, or a folder with `input.txt` and its references.

    Without references, `input.txt` is just a common name.
    """
    if source.path is None:
        return False
    name = uncompressed(source.path).name
    is_articles = not source.is_folder and (name.endswith(tuple(_ENDINGS)) or bool(headline_files(source.path)))
    return is_articles or _article_file(source.path) is not None


def without_partners(paths: Sequence[Path]) -> list[Path]:
    """Leave out the headline files that will be read with their articles, as a glob like `train.*` names both."""
    partners = {partner.resolve() for path in paths for partner in headline_files(path)}
    return [path for path in paths if path.resolve() not in partners]


def read(source: Source) -> Iterator[Article]:
    """An article for each line. An article's id is its line number."""
    assert source.path is not None
    articles = _article_file(source.path) or source.path
    if articles != source.path and not source.is_folder:
        raise UserError(f"{source.name} holds headlines; name {articles}, and the two are read together")
    partners = headline_files(articles)
    if not partners:
        raise UserError(
            f"{articles} is named like one half of a line-aligned pair, but {_partner_name(articles)} is missing; "
            "put it in the same folder, or rename the file if it is a single article"
        )
    _check_lengths(articles, partners, source.encoding)
    rows = zip(*(read_lines(path, source.encoding) for path in (articles, *partners)), strict=True)
    for number, (text, *headlines) in enumerate(rows, 1):
        yield Article(str(number), text, tuple(filter(str.strip, headlines)))


def _check_lengths(articles: Path, partners: list[Path], encoding: str) -> None:
    """Refuse files that differ in their numbers of lines.

    They are counted first: a line lost near the top would otherwise mispair all the rest before it showed.
    """
    expected = sum(1 for _ in read_lines(articles, encoding))
    for partner in partners:
        found = sum(1 for _ in read_lines(partner, encoding))
        if found != expected:
            raise UserError(
                f"{articles} has {expected} lines but {partner} has {found}; give each article exactly one line in both"
            )


def _partner_name(articles: Path) -> str | None:
    return _swap_ending(uncompressed(articles).name, _ENDINGS)


def _swap_ending(name: str, endings: dict[str, str]) -> str | None:
    return next((name.removesuffix(old) + new for old, new in endings.items() if name.endswith(old)), None)


def headline_files(articles: Path) -> list[Path]:
    if uncompressed(articles).name == _INPUT:
        return _files_named(articles.parent, _REFERENCE.pattern)
    name = _partner_name(articles)
    return _files_named(articles.parent, re.escape(name)) if name else []


def _article_file(path: Path) -> Path | None:
    """The articles that belong to a headline file, or that lie in a folder with their references."""
    if path.is_dir():
        return next(filter(headline_files, _files_named(path, re.escape(_INPUT))), None)
    name = uncompressed(path).name
    wanted = _INPUT if _REFERENCE.fullmatch(name) else _swap_ending(name, {new: old for old, new in _ENDINGS.items()})
    return next(iter(_files_named(path.parent, re.escape(wanted))), None) if wanted else None


def _files_named(folder: Path, pattern: str) -> list[Path]:
    """The files whose names match, in name order, and once each even if one is there both compressed and not."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if re.fullmatch(pattern, name := uncompressed(path).name):
            found.setdefault(name, path)
    return list(found.values())
