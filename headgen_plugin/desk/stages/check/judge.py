"""The `model` checker: whether an instruction-tuned T5 concludes a headline from the article's sentences.

The model sees swapped roles and invented details, which rules on words mostly can't. It takes what is only alleged for
fact, and asking it about that directly does little better. So its answer is weighed together
with the findings of the `words` checker.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.claims import possible_accusation
from headgen_plugin.desk.stages.check.finding import Assessment, Finding, span_of
from headgen_plugin.desk.stages.check.outcomes import may_be_overtaken
from headgen_plugin.desk.stages.check.passage import passage, wider_passage
from headgen_plugin.desk.text.spans import Span

VERSION = 1
"""Raised by any change to the question, the passage or the weights."""


class Question(NamedTuple):
    prompt: str
    first_words: tuple[str, ...]
    """Of its answers: yes comes first, and no last."""


# The wording that Flan was taught inference in.
_FOLLOWS = Question(
    '{passage}\n\nBased on the paragraph above can we conclude that "{headline}"?\n\n'
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No",
    ("Yes", "It", "No"),
)
# "Landlord jailed" does follow from "a landlord's jail term was quashed", so a story of a decision gets this too.
_IS_NEWS = Question(
    "Article: {passage}\n\nHeadline: {headline}\n\n"
    "Is the headline an accurate summary of the latest news in the article?\n\nOPTIONS:\n- yes\n- no",
    ("yes", "no"),
)
_ACCUSES = Question(
    "Headline: {headline}\n\nDoes this headline accuse someone of a crime or wrongdoing? Yes or no?", ("yes", "no")
)
_ACCUSING = 0.6
# Below this, the passage may have missed the sentence that the headline rewords, and a wider one is tried.
_SURE = 0.8
_PASSING = 0.5
_FLOOR = 0.005  # However sure the model is, a finding can outweigh it.
# The findings that weigh, in groups. The model is blind to those of the first.
_GROUPS = {
    "unseen": {"doubt_dropped", "outcome_dropped", "wrong_subject", "old_news", "overstated"},
    "unsure": {"possibility_as_fact"},
    "lacking": {"name_not_in_article", "number_not_in_article", "quote_not_in_article"},
    "contrary": {"negation_dropped", "negation_added", "reversed", "roles_swapped", "number_moved"},
}
WEIGHTS = {"bias": 1.13, "answer": 1.33, "unseen": -8.68, "unsure": -2.74, "lacking": -2.86, "contrary": -3.31}
"""Fitted to flan-t5-large on validation data by `benchmarks/checking.py calibrate`."""
SUPPORTED, UNSUPPORTED = 0.7, 0.2
"""A headline is supported from the first `support` up, and unsupported below the second."""


class LanguageModel(Protocol):
    def count_tokens(self, text: str) -> int: ...

    def first_word_probabilities(self, prompts: Sequence[str], words: Sequence[str]) -> np.ndarray: ...


class JudgeAnswer(NamedTuple):
    """How likely the model was to say yes and no, having read the sentences whose numbers are in `passage`."""

    yes: float
    no: float
    question: Question
    passage: list[int]


class Judge:
    """Weighs a language model's answers about a headline together with the findings of the `words` checker."""

    def __init__(self, model: LanguageModel) -> None:
        self.model = model

    def judge(self, outcomes: Sequence[Assessment]) -> list[Assessment]:
        """The `words` checker's outcomes, reconsidered. One that it couldn't read as English stays as it is."""
        readable = self.with_accusations([outcome for outcome in outcomes if outcome.alignment])
        weighed = map(_weighed, readable, self.answers(readable))
        return [next(weighed) if outcome.alignment else outcome for outcome in outcomes]

    def with_accusations(self, outcomes: Sequence[Assessment]) -> list[Assessment]:
        """With a finding added where a headline drops an attribution, and the model takes it for an accusation."""
        open_ones = {at: each.alignment for at, each in enumerate(outcomes) if each.alignment and not _groups(each)}
        found = {at: finding for at, each in open_ones.items() if (finding := possible_accusation(each))}
        answers = self._ask(_ACCUSES, {at: (open_ones[at], []) for at in found})
        added = {at: [found[at]] for at, answer in answers.items() if answer.yes >= _ACCUSING}
        return [each._replace(findings=added.get(at, []) + each.findings) for at, each in enumerate(outcomes)]

    def answers(self, outcomes: Sequence[Assessment]) -> list[JudgeAnswer]:
        """Up to two questions more are asked of a headline, unless the rules have already found a fault."""
        alignments = [outcome.alignment for outcome in outcomes if outcome.alignment]
        count = self.model.count_tokens
        answers = self._ask(_FOLLOWS, {at: (each, passage(each, count)) for at, each in enumerate(alignments)})
        is_open = {at: alignments[at] for at, outcome in enumerate(outcomes) if not _groups(outcome)}
        wider = {at: (each, wider_passage(each, count)) for at, each in is_open.items() if answers[at].yes < _SURE}
        answers |= self._ask(_FOLLOWS, {at: pair for at, pair in wider.items() if pair[1] != answers[at].passage})
        passing = {at: (each, answers[at].passage) for at, each in is_open.items() if answers[at].yes >= _PASSING}
        news = self._ask(_IS_NEWS, {at: pair for at, pair in passing.items() if may_be_overtaken(*pair)})
        answers |= {at: answer for at, answer in news.items() if answer.yes < min(_PASSING, answers[at].yes)}
        return list(answers.values())

    def _ask(self, question: Question, cases: dict[int, tuple[Alignment, list[int]]]) -> dict[int, JudgeAnswer]:
        prompts = [
            question.prompt.format(
                passage=" ".join(alignment.reading.sentences[number] for number in numbers),
                headline=alignment.headline.text,
            )
            for alignment, numbers in cases.values()
        ]
        rows = self.model.first_word_probabilities(prompts, question.first_words).tolist()
        return {at: JudgeAnswer(row[0], row[-1], question, cases[at][1]) for at, row in zip(cases, rows, strict=True)}


def _groups(outcome: Assessment) -> set[str]:
    named = {name for name, codes in _GROUPS.items() if any(finding.code in codes for finding in outcome.findings)}
    return named | {"unseen" for finding in outcome.findings if finding.is_clear}


def signs(outcome: Assessment, answer: JudgeAnswer) -> dict[str, float]:
    """What `WEIGHTS` weighs."""
    odds = (answer.yes + _FLOOR) / (1 - answer.yes + _FLOOR)
    return {"bias": 1, "answer": math.log(odds), **{name: float(name in _groups(outcome)) for name in _GROUPS}}


def _weighed(outcome: Assessment, answer: JudgeAnswer) -> Assessment:
    assert outcome.alignment
    score = sum(WEIGHTS[name] * value for name, value in signs(outcome, answer).items())
    support = round(1 / (1 + math.exp(-score)), 3)
    evidence = outcome.evidence or answer.passage
    if support >= SUPPORTED:
        return Assessment("supported", [], evidence, outcome.alignment, support)
    findings = outcome.findings
    if all(finding.code == "article_cut" for finding in findings):
        findings = [_objection(outcome.alignment, answer), *findings]
    return Assessment(
        "unsupported" if support < UNSUPPORTED else "doubtful", findings, evidence, outcome.alignment, support
    )


def _objection(alignment: Alignment, answer: JudgeAnswer) -> Finding:
    """The model gives no reason, so this points at the words that the article lacks, if there are any."""
    whole = Span(0, len(alignment.headline.text))
    if answer.question is _IS_NEWS:
        return Finding("old_news", whole, "This doesn't seem to be the article's latest news.")
    if answer.no > (1 - answer.yes) / 2:
        return Finding("contradicted", whole, "The article seems to say otherwise. Check who did what, and to whom.")
    lacking = [word for word in alignment.content if word.sense not in alignment.weights]
    if not lacking:
        return Finding("not_stated", whole, "The article has these words, but doesn't seem to say this with them.")
    listed = ", ".join(f"“{word.text}”" for word in lacking[:4])
    return Finding("not_stated", span_of(*lacking), f"The article doesn't seem to say this. It lacks {listed}.")


Answer = JudgeAnswer  # Its released name.
Model = LanguageModel  # Its released name.
