"""The `words` checker: the faults that show when a headline's words are set beside its article's."""

from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.amounts import wrong_numbers
from headgen_plugin.desk.stages.check.finding import Finding
from headgen_plugin.desk.stages.check.missing import missing_names, missing_quotations, missing_words
from headgen_plugin.desk.stages.check.relations import opposites, swapped_roles
from headgen_plugin.desk.stages.check.stances import (
    added_negations,
    contested_claims,
    dropped_outcomes,
    dropped_stances,
    reworded_allegations,
)

_SEARCHES = (
    dropped_outcomes,
    dropped_stances,
    reworded_allegations,
    contested_claims,
    added_negations,
    wrong_numbers,
    missing_names,
    missing_quotations,
    missing_words,
    opposites,
    swapped_roles,
)


def findings(alignment: Alignment) -> list[Finding]:
    """The first finding of each code, in the headline's order."""
    first: dict[str, Finding] = {}
    for search in _SEARCHES:
        for finding in search(alignment):
            first.setdefault(finding.code, finding)
    return sorted(first.values(), key=lambda finding: finding.span)
