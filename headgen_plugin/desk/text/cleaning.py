"""One spelling for text that looks the same."""

import re
import unicodedata

# Terminal colour codes, controls that aren't whitespace, the soft hyphen, zero-width and direction marks, byte order
# marks, and surrogates. The zero-width joiner and non-joiner are absent: Persian words and emoji are spelled with them.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|"
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff]"
)
# Beside ASCII, a space or the end of the text, a joiner joins nothing.
_STRAY_JOINERS = re.compile(r"(?<![^\x00-\x7f\s])[\u200c\u200d]+|(?<![\u200c\u200d])[\u200c\u200d]++(?![^\x00-\x7f\s])")
_DIGIT = re.compile(r"\d")


def clean_line(text: str) -> str:
    """The text on one line, in NFC, with single spaces and no invisible characters."""
    # Sentencepiece writes a space as U+2581, so a literal one could not survive encoding.
    text = _INVISIBLE.sub("", text).replace("▁", " ")
    if "\u200c" in text or "\u200d" in text:  # The pattern is slow, and few texts need it.
        text = _STRAY_JOINERS.sub("", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def mask_digits(text: str) -> str:
    """Replace each digit by `#` (thesis section 5.1.1)."""
    return _DIGIT.sub("#", text)
