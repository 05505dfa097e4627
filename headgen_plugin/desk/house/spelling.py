"""House spellings and abbreviations: put into a headline, and taken out again for the checker."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from headgen_plugin.desk.house.names import Names, neighbours
from headgen_plugin.desk.text.numbers import CURRENCIES
from headgen_plugin.desk.text.spans import Span

Pairs = tuple[tuple[str, str], ...]
QUOTED = re.compile(r"""(?<!\w)(?:["“„«][^"“”«»]+["”“»]|['‘]\w.*?['’])(?!\w)""")
_SCALES = ("thousand", "million", "billion", "trillion")
_ARTICLE = re.compile(r"\b([Aa])n? $")
_VOWEL_SOUNDS = "AEFHILMNORSX"


class Edit(NamedTuple):
    """A replacement of one span of a text."""

    span: Span
    text: str


def edited(text: str, edits: Sequence[Edit]) -> str:
    for (start, end), new in reversed(edits):
        text = text[:start] + new + text[end:]
    return text


def span_before(span: Span, edits: Sequence[Edit]) -> Span:
    """Where a span of the edited text was. One that reaches into an edit takes in all that it replaced."""

    def place(at: int, is_end: bool) -> int:
        for (start, end), new in edits:
            if at <= start:
                break
            if at < start + len(new):
                return end if is_end else start
            at += end - start - len(new)
        return at

    return Span(place(span.start, False), place(span.end, True))


class Spellings:
    """A style's pairs of an ordinary form and its house form, such as "United States" and "US".

    A form in lower case covers any case and the regular inflections, but no name: Pearl Harbor stays as it is.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = tuple(({new: old for pair in pairs for new, old in _inflected(*pair)} | dict(pairs)).items())
        # A house form is matched too, so that "Jan" isn't found in "Jan.".
        entries = [(short, short) for _, short in self.pairs if short[0].isalnum()] + list(self.pairs)
        self._entries: dict[str, list[tuple[str, str]]] = {}
        for long, short in entries:
            self._entries.setdefault(_key(long), []).insert(0, (long, short))
        self._pattern = re.compile(
            "|".join(map(_pattern, sorted(self._entries, key=len, reverse=True))) or "(?!)", re.I
        )
        starts = {_key(long)[: space.start()] for long, _ in self.pairs for space in re.finditer(" ", long)}
        self._begun = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(starts))) or '(?!)'})$", re.I)

    def edits(self, text: str, names: Names) -> list[Edit]:
        """What to change, in order. A quotation keeps its speaker's words."""
        found = (self._edit(text, match, names) for match in self._pattern.finditer(text))
        edits = [edit for edit in found if edit and edit.text != text[slice(*edit.span)]]
        quotations = [match.span() for match in QUOTED.finditer(text)] if edits else []
        return [edit for edit in edits if not any(start < edit.span.start < end for start, end in quotations)]

    def settled(self, text: str) -> str:
        """A text that may go on, without last words such as "United", which may yet become part of "US"."""
        begun = self._begun.search(text)
        return text[: begun.start()].rstrip() if begun else text

    def undone(self, article: str) -> "Spellings":
        """The way back from each house form that the article lacks to the form that it has."""
        present = {
            long
            for match in self._pattern.finditer(article)
            for long, _ in self._entries.get(_key(match[0]), ())
            if _is_form(match[0], long)
        }
        # The checker reads an amount in any spelling.
        wanted = [(short, long) for long, short in self.pairs if long in present and short not in present]
        return spellings_of(tuple(pair for pair in wanted if not (_is_suffix(*pair) or _is_suffix(*pair[::-1]))))

    def _edit(self, text: str, match: re.Match[str], names: Names) -> Edit | None:
        found, (start, end) = match[0], match.span()
        long, short = next((each for each in self._entries.get(_key(found), ()) if _is_form(found, each[0])), ("", ""))
        if long == short:
            return None
        if _is_suffix(long, short):
            return Edit(Span(start - 1, end), short) if re.search(r"\d $", text[:start]) else None
        if not long[0].isalnum():
            return Edit(Span(start, end), " " * (text[start - 1 : start].isdigit() and short[0].isalpha()) + short)
        if long.islower() and not found.islower():
            before, after = neighbours(text, start, end)
            first, *_, last = found.lower().split() * 2
            if names.in_name(before, first, "") or (last, after) in names.joined:
                return None
            short = short.upper() if found.isupper() else short[0].upper() + short[1:] if short.islower() else short
        letters = short.replace(".", "")
        if letters.isupper() and len(letters) <= 3 and (article := _ARTICLE.search(text, 0, start)):
            return Edit(Span(article.start(), end), f"{article[1]}{'n' * (letters[0] in _VOWEL_SOUNDS)} {short}")
        return Edit(Span(start, end + (short[-1] == "." == text[end : end + 1])), short)


spellings_of = lru_cache(maxsize=64)(Spellings)


def _key(form: str) -> str:
    return " ".join(form.lower().replace("’", "'").split())


def _pattern(key: str) -> str:
    """The regular expression for a form.

    A form stands alone: "US" isn't in US$5, nor "U.S." in U.S.A., nor "color" in color.com.
    """
    body = re.escape(key).replace(r"\ ", r"\s+").replace("'", "['’]")
    return rf"(?<![\w@#])(?<!\w\.){body}(?![\w{CURRENCIES}]|\.\w)" if key[0].isalnum() else body


def _is_form(found: str, form: str) -> bool:
    """Whether a match is really the form. One word with capitals is found only with them, since "us" isn't "US"."""
    return form.islower() or " " in form or found.replace("’", "'") in (form.replace("’", "'"), form.upper())


def _is_suffix(long: str, short: str) -> bool:
    """Whether the house form only follows a figure, and closes up to it: 5%, $2bn."""
    return short == "%" or (long in _SCALES and len(short) < len(long))


def _inflected(long: str, short: str) -> Iterator[tuple[str, str]]:
    if long.islower() and short.islower() and (long + short).isalpha() and not _is_suffix(long, short):
        # An abbreviation, which is much shorter, has a plural at most.
        endings: Iterable[str] = ("s", "ed", "ing") if abs(len(long) - len(short)) < 3 else ("s",)
        yield from ((_with(long, ending), _with(short, ending)) for ending in endings)


def _with(word: str, ending: str) -> str:
    if ending == "s":
        return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
    return word.removesuffix("e") + ending
