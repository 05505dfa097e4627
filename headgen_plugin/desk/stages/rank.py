"""Stage 5: the order of an article's candidates, and the warnings. It knows nothing of the model."""

from collections.abc import Collection, Mapping

from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage, Pool, Proposal
from headgen_plugin.desk.stages.results import Candidate, Check, Result

MARGIN = 0.2
"""How much more support a headline needs to pass the model's first choice. Near the threshold, the order is chance."""
_VERDICTS = {
    "doubtful": "doubtful: the article may not support this headline",
    "unsupported": "unsupported: the article doesn't support this headline",
}

Checks = Mapping[int, Check]
"""By a proposal's place in its pool."""


def next_to_check(pool: Pool, checks: Checks, options: Options) -> list[int]:
    """The proposals whose verdicts the order still depends on: those to be returned, then one at a time."""
    if not checks:
        return list(range(min(options.candidates, len(pool.proposals))))
    if not _may_reorder(options) or _first_sound(pool, checks) is not None:
        return []
    return [number for number in range(pool.fixed) if number not in checks][:1]


def rank(
    passage: Passage, pool: Pool, checks: Checks, options: Options, lexicon: Collection[str] = (), model: str = ""
) -> Result:
    """`checks` is empty if there is no checker. `lexicon` holds the common words of the model's language."""
    reading = passage.reading
    result = Result(reading.article.id, "", model=model, passage=[reading.spans[number] for number in passage.numbers])
    noticed = {
        notices.CUT: reading.cut,
        notices.FOREIGN: notices.is_foreign("\n".join(reading.sentences), lexicon),
        notices.CASE_GUESSED: pool.case_guessed,
        notices.OUT_OF_BUDGET: pool.run_out,
    }
    warnings = [warning for warning, applies in noticed.items() if applies]
    chosen = "\n".join(passage.news_first[: len(passage.numbers)] or reading.sentences)
    warnings += notices.of_required(options.require if reading.sentences else (), chosen, "\n".join(reading.sentences))
    if not pool.proposals:
        result.warnings = [notices.EMPTY if pool.empty else notices.NO_HEADLINE, *warnings]
        return result
    sound = _first_sound(pool, checks) if _may_reorder(options) else None
    if options.only_supported and sound is None:
        result.warnings = [notices.WITHHELD, *warnings, *_check_warnings(checks[0])]
        return result
    if sound and checks[sound].support is None:
        warnings.append(notices.SECOND_CHOICE)
    others = [number for number in range(min(options.candidates, len(pool.proposals))) if number != (sound or 0)]
    others.sort(key=lambda number: (_fails(checks.get(number)), -pool.proposals[number].score))
    if options.only_supported:
        others = [number for number in others if not _fails(checks[number])]
    order = [sound or 0, *others][: options.candidates]
    result.candidates = [_candidate(pool.proposals[number], checks.get(number)) for number in order]
    if len(order) < options.candidates:
        warnings.append(notices.FEW_CANDIDATES)
    result.headline, result.warnings = result.candidates[0].text, warnings + result.candidates[0].warnings
    return result


def _may_reorder(options: Options) -> bool:
    """Without grounding, the user has asked for the model's own choice."""
    return options.grounding or options.only_supported


def _first_sound(pool: Pool, checks: Checks) -> int | None:
    """The first of the fixed proposals that is supported, and clearly better than the model's own choice."""
    for number in range(pool.fixed):
        if number not in checks:
            return None
        first, check = checks[0], checks[number]
        close = number and check.support is not None and check.support < (first.support or 0) + MARGIN
        if not _fails(check) and not close:
            return number
    return None


def _fails(check: Check | None) -> bool:
    return check is not None and check.verdict != "supported"


def _candidate(proposal: Proposal, check: Check | None) -> Candidate:
    warnings = [notices.EXTRACTED] * proposal.extracted + (_check_warnings(check) if check else [])
    warnings += [notices.UNSURE] * (proposal.confidence < notices.LOW_CONFIDENCE)
    return Candidate(proposal.text, proposal.score, warnings, check)


def _check_warnings(check: Check) -> list[str]:
    if not _fails(check):
        return []
    return [_VERDICTS[check.verdict], *dict.fromkeys(f"{each.code}: {each.message}" for each in check.problems)]
