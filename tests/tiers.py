"""Choosing which of a test's cases are in the quick tier."""

import pytest


def slow_except(cases, *quick):
    """`cases` for `parametrize`, all marked slow but those at the places `quick`. A tuple is several arguments."""
    return [
        case if place in quick else pytest.param(*(case if isinstance(case, tuple) else [case]), marks=pytest.mark.slow)
        for place, case in enumerate(cases)
    ]
