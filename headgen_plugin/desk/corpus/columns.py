"""Which columns of a table, or keys of a record, hold the article, its headline and its id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.errors import UserError

# Of several headline or id columns, the first here wins. Between article columns there is no such order.
_COMMON_NAMES = {
    "article": "article, text, body, content, document, article text, article body, body text, full text, post content",
    "headline": "headline, title, post title, summary",
    "id": "id, article id, post id",
}
_GAPS = re.compile(r"[\s_-]+")
MAX_NAME_CHARS = 200


@dataclass(frozen=True)
class Columns:
    """The names that the user gave for the article, headline and id columns. For None, a common name is looked for."""

    article: str | None = None
    headline: str | None = None
    id: str | None = None

    def candidates(self, role: str, names: Sequence[str]) -> list[str]:
        """The names that could be the `role` column ("article", "headline" or "id"), the likeliest first."""
        given = getattr(self, role)
        if given in names:
            return [name for name in names if name == given]
        wanted = _COMMON_NAMES[role].split(",") if given is None else [given]
        taken = {_folded(name) for name in (self.article, self.headline, self.id) if name and given is None}
        short = [name for name in names if len(name) <= MAX_NAME_CHARS]
        return [name for want in map(_folded, wanted) if want not in taken for name in short if _folded(name) == want]

    def score(self, names: Sequence[str]) -> int:
        """How many of the three columns are among `names`; 0 without the article."""
        found = [bool(self.candidates(role, names)) for role in _COMMON_NAMES]
        return sum(found) if found[0] else 0

    def choose(self, role: str, names: Sequence[str], place: str) -> str | None:
        found = self.candidates(role, names)
        rivals = [name for name in found if role == "article" or _folded(name) == _folded(found[0])]
        if len(rivals) > 1:
            remedy = f"choose with --{role}-column" if len(set(rivals)) > 1 else "rename all but one"
            raise UserError(f"{place}: each of {listed(rivals)} could be the {role}; {remedy}")
        return found[0] if found else None

    def missing(self, role: str, names: Sequence[str], place: str) -> UserError:
        if given := getattr(self, role):
            return UserError(f"{place}: no column or key {given!r} among {listed(names)}; correct --{role}-column")
        return UserError(
            f"{place}: no {role} column or key among {listed(names)}; call it article, text, body, content or "
            f"document, or name it with --{role}-column"
        )


COMMON = Columns()


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name if len(name) <= 40 else f"{name[:37]}...") for name in names[:20])
    return f"{shown}, ..." if len(names) > 20 else shown or "none"


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    return _GAPS.sub("", clean_line(name)).casefold()
