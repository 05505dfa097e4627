"""The five stages, in order."""

from collections.abc import Sequence
from functools import partial

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.engine.interface import Engine, pausing
from headgen_plugin.desk.house.checking import ReadingChecker
from headgen_plugin.desk.house.filling import Filler
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.generate.generator import Generator
from headgen_plugin.desk.stages.hedging import hedged
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage, Pool
from headgen_plugin.desk.stages.rank import Checks, next_to_check, rank
from headgen_plugin.desk.stages.read import Reading, read
from headgen_plugin.desk.stages.results import Check, Result
from headgen_plugin.desk.stages.select import Selector, select
from headgen_plugin.errors import UserError


class Stages:
    """Takes articles through the stages with one model. `name` is the model's, for the results.

    With `plain` and a checker, the key sentence's main clause stands in when none of the model's headlines is sound.
    """

    def __init__(
        self,
        engine: Engine,
        pipeline: TextPipeline,
        checker: Checker | None,
        name: str = "",
        selector: Selector | None = None,
        plain: bool = False,
    ) -> None:
        self.pipeline = pipeline
        self.selector = selector
        self.generator = Generator(engine, pipeline, plain and checker is not None)
        self.checker = checker
        self.name = name

    def write(
        self,
        articles: Sequence[Article | Reading],
        options: Options,
        effort: Effort = Effort(),
        inputs: Sequence[Input] | None = None,
    ) -> list[Result]:
        """One result per article. `inputs` are the articles' openings as the model reads them, if already made."""
        language = self.pipeline.language
        selector = None if inputs else self.selector
        with pausing(effort.between_steps):
            readings = [read(each, language) if isinstance(each, Article) else each for each in articles]
            passages = [select(reading, self.pipeline, options, selector) for reading in readings]
            if options.in_house_style:
                results = Filler(self.generator, self.checker, self._judged, options, effort).results(passages, inputs)
            else:
                pools = self.generator.generate(passages, options, effort, inputs)
                checks = check(self.checker, passages, pools, options, effort)
                results = self._rank(passages, pools, checks, options)
        # Any hedge would satisfy the `words` checker, wherever it stood.
        if inputs or self.checker is None or self.checker.kind != "model":
            return results
        again = partial(self.write, effort=effort)
        return [hedged(passage, result, options, again) for passage, result in zip(passages, results, strict=True)]

    def _rank(
        self, passages: Sequence[Passage], pools: Sequence[Pool], checks: Sequence[Checks], options: Options
    ) -> list[Result]:
        lexicon = self.generator.search.lexicon
        return [rank(*found, options, lexicon, self.name) for found in zip(passages, pools, checks, strict=True)]

    def _judged(
        self,
        checker: ReadingChecker | None,
        passages: Sequence[Passage],
        pools: Sequence[Pool],
        options: Options,
        effort: Effort,
    ) -> list[Result]:
        """The last two stages, which `Filler` repeats for each slot."""
        return self._rank(passages, pools, check(checker, passages, pools, options, effort), options)


def plain_checker(pipeline: TextPipeline) -> Checker | None:
    """The checker that needs no download. In a language whose grammar it lacks, it could vouch for no headline."""
    return Checker.load("words") if pipeline.language.knows_grammar else None


def check(
    checker: ReadingChecker | None, passages: Sequence[Passage], pools: Sequence[Pool], options: Options, effort: Effort
) -> Sequence[Checks]:
    """Check each pool only as far down as its order needs."""
    checks: list[dict[int, Check]] = [{} for _ in pools]
    if checker is None:
        if options.only_supported:
            raise UserError("only supported headlines can't be told without a checker; choose words or model")
        return checks
    while wanted := [(at, n) for at, pool in enumerate(pools) for n in next_to_check(pool, checks[at], options)]:
        pairs = [(passages[at].reading, pools[at].proposals[number].text) for at, number in wanted]
        for (at, number), found in zip(wanted, checker.check_readings(pairs, effort), strict=True):
            checks[at][number] = found
    return checks
