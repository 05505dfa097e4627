"""From an article's raw text to its sentences."""

import re
from collections.abc import Iterator
from itertools import groupby

from headgen_plugin.desk.text.bylines import without_bylines
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.credits import strip_run_in_byline
from headgen_plugin.desk.text.datelines import strip_dateline, without_dateline
from headgen_plugin.desk.text.languages import ENGLISH, Language

_LINE_END = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028]")
_ALPHANUMERIC = re.compile(r"[^\W_]")


def split_sentences(text: str, language: Language = ENGLISH) -> list[str]:
    """The article's cleaned sentences, without its bylines and dateline. Text with no letter or digit has none."""
    paragraphs = list(filter(_ALPHANUMERIC.search, _paragraphs(text, language)))
    if paragraphs:
        paragraphs[0] = strip_run_in_byline(paragraphs[0])
        # A dateline on a line of its own has gone with the credits, and a later one belongs to the story.
        first_line = clean_line(_LINE_END.split(text.lstrip(), maxsplit=1)[0])
        searched = 1 if first_line and not strip_dateline(first_line) else len(paragraphs)
        paragraphs[:searched] = without_dateline(paragraphs[:searched])
    return [sentence for each in filter(_ALPHANUMERIC.search, paragraphs) for sentence in language.sentences(each)]


def _paragraphs(text: str, language: Language) -> Iterator[str]:
    lines = without_bylines(list(map(clean_line, _LINE_END.split(text.replace("\u2029", "\n\n")))))
    for has_text, group in groupby(lines, key=bool):
        if has_text:
            yield language.unwrap("\n".join(group))
