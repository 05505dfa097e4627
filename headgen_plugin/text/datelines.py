"""The place and agency that open a wire story."""

import re

_DATELINE = re.compile(r"[A-Z]{5}[\w .,]{0,40}?(?: \(\w+\))? ?(?:--|[–—]| [_-] ) ?(?=[A-Z])")


def strip_dateline(text: str) -> str:
    """A cleaned paragraph without its leading dateline."""
    match = _DATELINE.match(text)
    return text[match.end() :] if match else text
