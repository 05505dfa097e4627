"""Stage 5: the order of an article's candidates, and the warnings. It knows nothing of the model."""

from collections.abc import Collection, Mapping

from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage, Pool, Proposal
from headgen_plugin.desk.stages.results import Candidate, Check, Result
from headgen_plugin.desk.text.languages import Language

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
    preferred = _preferred(pool)
    if not checks:
        others = pool.numbers(plain=False)[: options.candidates] if options.candidates > 1 else []
        return list(dict.fromkeys([*preferred[:1], *others]))
    for number in preferred if _may_reorder(options) else ():
        if number not in checks:
            return [number]
        if _passes(checks[number], checks[preferred[0]]):
            break
    return []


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
    preferred = _preferred(pool)
    choice = preferred[0]
    passing = (number for number in preferred if number in checks and _passes(checks[number], checks[choice]))
    first = next(passing, None) if _may_reorder(options) else None
    if options.only_supported and first is None:
        result.warnings = [notices.WITHHELD, *warnings, *_check_warnings(checks[choice])]
        return result
    first = choice if first is None else first
    if first != choice and checks[first].support is None and not pool.proposals[first].plain:
        warnings.append(notices.SECOND_CHOICE)
    order = _order(first, pool, checks, options, reading.language)
    result.candidates = [_candidate(pool.proposals[number], checks.get(number)) for number in order]
    if len(order) < options.candidates:
        warnings.append(notices.FEW_CANDIDATES)
    result.headline, result.warnings = result.candidates[0].text, warnings + result.candidates[0].warnings
    return result


def _may_reorder(options: Options) -> bool:
    """Without grounding, the user has asked for the model's own choice."""
    return options.grounding or options.only_supported


def _preferred(pool: Pool) -> list[int]:
    """The proposals that may be the headline: the model's sound ones, then the plain ones, or else its splices."""
    fixed = range(pool.fixed)
    return [*(number for number in fixed if pool.proposals[number].sound), *pool.numbers(plain=True)] or list(fixed)


def _passes(check: Check, first: Check) -> bool:
    """Whether it is supported, and if the `first` choice is not, clearly better than that."""
    close = _fails(first) and check.support is not None and check.support < (first.support or 0) + MARGIN
    return not _fails(check) and not close


def _order(first: int, pool: Pool, checks: Checks, options: Options, language: Language) -> list[int]:
    """The headline, then the model's other proposals that differ from it, the supported before the rest."""
    proposals = pool.proposals
    others = [number for number in pool.numbers(plain=False)[: options.candidates] if number != first]
    if proposals[first].plain:
        others = [
            number for number in others if language.gist(proposals[number].text) != language.gist(proposals[first].text)
        ]
    if options.only_supported:
        others = [number for number in others if number in checks and not _fails(checks[number])]
    others.sort(key=lambda number: (_fails(checks.get(number)), not proposals[number].sound, -proposals[number].score))
    return [first, *others][: options.candidates]


def _fails(check: Check | None) -> bool:
    return check is not None and check.verdict != "supported"


def _candidate(proposal: Proposal, check: Check | None) -> Candidate:
    warnings = [notices.EXTRACTED] * proposal.extracted + (_check_warnings(check) if check else [])
    warnings += [notices.PLAIN] * proposal.plain + [notices.SPLICED] * (not proposal.sound)
    warnings += [notices.REWORDED] * proposal.reworded + [notices.UNSURE] * _is_unsure(proposal, check)
    return Candidate(proposal.text, proposal.score, warnings, check)


def _is_unsure(proposal: Proposal, check: Check | None) -> bool:
    if check is None or check.support is None or _fails(check):
        return proposal.confidence < notices.LOW_CONFIDENCE
    return proposal.confidence < notices.SURE_CONFIDENCE or check.support < notices.SURE_SUPPORT


def _check_warnings(check: Check) -> list[str]:
    if not _fails(check):
        return []
    return [_VERDICTS[check.verdict], *dict.fromkeys(f"{each.code}: {each.message}" for each in check.problems)]
