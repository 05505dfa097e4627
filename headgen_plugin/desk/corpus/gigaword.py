"""English Gigaword, plain (SGML) and annotated (XML with parse trees): one file per agency and month."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from headgen_plugin.desk.corpus import annotations, sgml, treebank
from headgen_plugin.desk.corpus.archives import uncompressed
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.desk.corpus.source import Source, files_under
from headgen_plugin.desk.text.parses import MAX_PARSED
from headgen_plugin.errors import UserError

_MONTH = re.compile(r"[a-z]{3}_eng_\d{6}")
_PLAIN_OPENING = re.compile(r"<DOC (?:id|type)=")
_ANNOTATED_OPENING = re.compile(r"(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE[^>]*>\s*)?<FILE[ >]")
_ID = re.compile(r'<DOC [^>]*?\bid="([^"]+)"')


def is_folder(source: Source) -> bool:
    return any(map(_month, source.files))


def is_file(source: Source) -> bool:
    # The name alone is enough, so that an empty or damaged month is refused and not read as plain text.
    return bool(
        (source.path and _month(source.path)) or _PLAIN_OPENING.match(source.opening()) or _is_annotated(source)
    )


def read_folder(source: Source) -> Iterator[Article]:
    for path in _by_month(source.files).values():
        yield from read_file(Source.of(path, source.encoding))


def read_file(source: Source) -> Iterator[Article]:
    """Documents of every type that have text, so that a filter can count those without a headline."""
    parse, annotated = (_annotated_article, MAX_PARSED) if _is_annotated(source) else (_plain_article, 0)
    for number, markup in enumerate(sgml.documents(source.lines, source.name, annotated), 1):
        identifier = _ID.search(markup)
        article = parse(identifier[1] if identifier else str(number), markup)
        if article.text:
            yield article


def gigaword_files(folder: Path, splits_file: Path) -> list[Path]:
    """The files that a list such as Rush's `train.splits` names (`AFP/afp_eng_200809`), in its order."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder; name the one that holds Gigaword's monthly files")
    months = _by_month(files_under(folder))
    files = []
    for number, line in enumerate(read_lines(splits_file), 1):
        if name := line.strip():
            month = _month(Path(name))
            if month not in months:
                raise UserError(
                    f"{splits_file}, line {number}: no file for {name} under {folder}; add it or remove the line"
                )
            files.append(months[month])
    if not files:
        raise UserError(f"{splits_file} is empty; list one monthly file a line, such as AFP/afp_eng_200809")
    return files


def _month(path: Path) -> str:
    """`afp_eng_200809` for that month's file in either format; "" for any other file."""
    name = uncompressed(path).name.lower().removesuffix(".xml")
    return name if _MONTH.fullmatch(name) else ""


def _by_month(files: Iterable[Path]) -> dict[str, Path]:
    months: dict[str, Path] = {}
    for path in filter(_month, files):
        first = months.setdefault(_month(path), path)
        if uncompressed(first) != uncompressed(path):
            raise UserError(f"{first} and {path} hold the same month; name a folder with one copy of Gigaword")
    return months


def _is_annotated(source: Source) -> bool:
    return source.opening().startswith("<") and bool(_ANNOTATED_OPENING.match(source.opening(3)))


def _plain_article(identifier: str, markup: str) -> Article:
    headline = sgml.plain_text(sgml.element(markup, "HEADLINE"))
    return Article(identifier, sgml.body(markup), (headline,) if headline else ())


def _annotated_article(identifier: str, markup: str) -> Article:
    headline = " ".join(_sentences(sgml.element(markup, "HEADLINE")))
    paragraphs = [_sentences(paragraph) for paragraph in sgml.paragraphs(markup)]
    return Article(
        identifier,
        text="\n\n".join(map(" ".join, paragraphs)),
        headlines=(headline,) if headline else (),
        sentences=tuple(sentence for paragraph in paragraphs for sentence in paragraph),
        parses=annotations.parses(markup),
    )


def _sentences(trees: str) -> list[str]:
    return [treebank.sentence_of(sgml.unescape(tree)) for tree in trees.split("\n") if tree.strip()]
