"""The `words` checker: the faults that show when a headline's words are set beside its article's."""

from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.finding import Finding
from headgen_plugin.desk.stages.check.stances import added_negations, dropped_stances

_SEARCHES = (dropped_stances, added_negations)


def findings(alignment: Alignment) -> list[Finding]:
    """The first finding of each code, in the headline's order."""
    first: dict[str, Finding] = {}
    for search in _SEARCHES:
        for finding in search(alignment):
            first.setdefault(finding.code, finding)
    return sorted(first.values(), key=lambda finding: finding.span)
