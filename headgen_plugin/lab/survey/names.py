"""When two raters' names are the same name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import regex

from headgen_plugin.desk.text.cleaning import clean_line

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


def folded(name: str) -> str:
    """The name without what keyboards vary: case, spacing, width, the apostrophe's shape, and invisible characters."""
    plain = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name))
    return clean_line(plain.casefold().replace("’", "'"))


def namesakes(names: Iterable[str]) -> list[list[str]]:
    """Each group of different spellings of one name."""
    groups = defaultdict(list)
    for name in dict.fromkeys(names):
        groups[folded(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]
