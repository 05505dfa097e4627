"""The `words` checker: the faults that show when a headline's words are set beside its article's."""

from collections.abc import Iterable

from headgen_plugin.desk.stages.check import amounts, claims, missing, outcomes, relations, stances
from headgen_plugin.desk.stages.check.alignment import Alignment, plain_text
from headgen_plugin.desk.stages.check.finding import Assessment, Finding
from headgen_plugin.desk.stages.check.foreign import foreign_findings, has_latin_letters, looks_english
from headgen_plugin.desk.stages.check.scopes import parse
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Verdict
from headgen_plugin.desk.text.languages import ENGLISH
from headgen_plugin.desk.text.spans import Span

VERSION = 2
"""Raised by any change that can move a verdict, so that a bulk run doesn't resume under other rules."""
MAX_HEADLINE_CHARS = 500

# Where two find fault with the same words, the earlier is reported.
_SEARCHES = (
    outcomes.dropped_outcomes,
    stances.dropped_stances,
    stances.reworded_claims,
    claims.contested_claims,
    stances.added_negations,
    outcomes.old_news,
    amounts.wrong_numbers,
    missing.missing_quotations,
    missing.missing_names,
    relations.opposites,
    relations.swapped_roles,
    relations.wrong_subjects,
    relations.overstatements,
    missing.missing_words,
)
# A true headline often has one of these too, or the checker couldn't tell.
_UNSURE = {"plan_as_done", "possibility_as_fact", "not_in_article", "unrelated", "old_news"}
_UNSURE |= {"unknown_language", "headline_too_long", "article_cut"}
# These may be wrong in several places. Of any other code, one finding tells an editor all.
_COUNTED = {"number_not_in_article", "number_moved", "quote_not_in_article", "name_not_in_article"}


def compare(reading: Reading, headline: str) -> Assessment:
    if obstacle := _obstacle(reading, headline):
        return Assessment(_verdict([obstacle]), [obstacle], [])
    if reading.language != ENGLISH or not (looks_english(reading.sentences) and has_latin_letters(headline)):
        found = list(foreign_findings(plain_text(reading), headline, reading.language))
        return Assessment(_verdict(found), found, [])
    alignment = Alignment(reading, parse(headline))
    found = _distinct(finding for search in _SEARCHES for finding in search(alignment))
    if reading.cut and found:
        message = "The article is too long to be read whole, and its end may bear the headline out."
        found.append(Finding("article_cut", Span(0, len(headline)), message))
    return Assessment(_verdict(found), found, alignment.covering, alignment)


def _obstacle(reading: Reading, headline: str) -> Finding | None:
    """Why there is nothing to compare."""
    whole = Span(0, len(headline))
    if not any(map(str.isalnum, headline)):
        return Finding("no_headline", whole, "There is no headline to check.")
    if not any(character.isalnum() for sentence in reading.sentences for character in sentence):
        return Finding("empty_article", whole, "The article has no words to check the headline against.")
    if len(headline) > MAX_HEADLINE_CHARS:
        message = f"This is too long for a headline, and wasn't checked. The limit is {MAX_HEADLINE_CHARS} characters."
        return Finding("headline_too_long", whole, message)
    return None


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    kept: list[Finding] = []
    for new in findings:
        is_told = any(
            (old.code == new.code and new.code not in _COUNTED)
            or (old.span.start < new.span.end and new.span.start < old.span.end and _is_as_grave(old, new))
            for old in kept
        )
        if not is_told:
            kept.append(new)
    return sorted(kept, key=lambda finding: finding.span)


def _is_as_grave(old: Finding, new: Finding) -> bool:
    """A finding about a whole phrase hides none about one of its words."""
    return (old.code not in _UNSURE or new.code in _UNSURE) and (old.span == new.span or old.code.startswith("quote"))


def _verdict(findings: list[Finding]) -> Verdict:
    if not findings:
        return "supported"
    return "doubtful" if all(finding.code in _UNSURE for finding in findings) else "unsupported"
