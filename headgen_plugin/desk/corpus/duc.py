"""DUC-2004, task 1: news documents in topic folders, and elsewhere four reference headlines for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from headgen_plugin.desk.corpus import sgml
from headgen_plugin.desk.corpus.archives import uncompressed
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

_DOCUMENT = re.compile(r"d(?P<topic>\d{5})t/(?P<id>[A-Z]{3}\d{8}\.\d{4})")
# An assessor is a letter. The competing systems' outputs are named alike, with a number in its place.
_REFERENCE = re.compile(r"D(?P<topic>\d{5})\.P\.10\.T\.(?P<assessor>[A-Z])\.(?P<id>[A-Z]{3}\d{8}\.\d{4})")

_Key = tuple[str, str]
"""A topic and a document id: one document can belong to two topics."""


def is_folder(source: Source) -> bool:
    return bool(_documents(source.files))


def is_document(source: Source) -> bool:
    return source.opening().startswith("<DOC>")


def read_folder(source: Source) -> Iterator[Article]:
    """Documents by topic and id, each with its references in the order of their assessors."""
    documents, references = _documents(source.files), _references(source.files)
    # Recall rises or falls with the number of references, so a partial copy would change the score unnoticed.
    expected = max(1, *(len(references[key]) for key in documents))
    for key, path in documents.items():
        if len(references[key]) < expected:
            raise UserError(
                f"{path} lacks references (found {len(references[key])}), which are named like "
                f"models/1/D{key[0]}.P.10.T.A.{key[1]}; name a folder that holds both the documents and all the models"
            )
    for key, path in documents.items():
        files = (file for _, file in sorted(references[key].items()))
        headlines = tuple(sgml.plain_text(" ".join(read_lines(file, source.encoding))) for file in files)
        for markup in sgml.documents(read_lines(path, source.encoding), str(path)):
            yield Article(key[1], sgml.body(markup), tuple(filter(None, headlines)))


def read_document(source: Source) -> Iterator[Article]:
    """A document on its own, which has no headline."""
    for number, markup in enumerate(sgml.documents(source.lines, source.name), 1):
        yield Article(sgml.element(markup, "DOCNO").strip() or str(number), sgml.body(markup))


def _documents(files: Iterable[Path]) -> dict[_Key, Path]:
    matches = ((_DOCUMENT.fullmatch(f"{path.parent.name}/{uncompressed(path).name}"), path) for path in files)
    return dict(sorted(((match["topic"], match["id"]), path) for match, path in matches if match))


def _references(files: Iterable[Path]) -> defaultdict[_Key, dict[str, Path]]:
    references: defaultdict[_Key, dict[str, Path]] = defaultdict(dict)
    for path in files:
        if match := _REFERENCE.fullmatch(uncompressed(path).name):
            references[match["topic"], match["id"]][match["assessor"]] = path
    return references
