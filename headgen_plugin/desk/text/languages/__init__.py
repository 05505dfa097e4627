"""One object per language, with all that headgen assumes of it."""

import re
from functools import cache

from headgen_plugin.desk.text.languages.base import Language
from headgen_plugin.desk.text.languages.english import ENGLISH
from headgen_plugin.desk.text.languages.others import CHINESE, GERMAN, HINDI, RUSSIAN
from headgen_plugin.errors import UserError

__all__ = ["ENGLISH", "Language", "language_of"]

_WITH_RULES = {language.code: language for language in (ENGLISH, GERMAN, RUSSIAN, HINDI, CHINESE)}
_LONG_CODES = {"eng": "en", "deu": "de", "ger": "de", "rus": "ru", "hin": "hi", "zho": "zh", "chi": "zh", "cmn": "zh"}
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")


@cache
def language_of(code: str) -> Language:
    """The language with an ISO 639 code, such as "de". A region or a script, as in "pt-BR", makes no difference."""
    tag = _TAG.fullmatch(code.strip().lower())
    if not tag:
        raise UserError(f"{code!r} isn't a language code; give two or three letters of ISO 639, such as en, de or hi")
    short = _LONG_CODES.get(tag[1], tag[1])
    return _WITH_RULES.get(short) or Language(short)
