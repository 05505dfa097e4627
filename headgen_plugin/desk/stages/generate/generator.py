"""The stage itself: passages in, pools of finished headlines out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from headgen_plugin.desk.engine.interface import Engine, TooWide
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline, extended
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.generate.draft import Limits
from headgen_plugin.desk.stages.generate.search import Search, SearchArticle
from headgen_plugin.desk.stages.generate.wording import Wording
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage, Pool
from headgen_plugin.desk.text.subwords import WORD_START
from headgen_plugin.desk.text.true_case import lacks_case
from headgen_plugin.errors import UserError


class Generator:
    """A model, its text pipeline and the search. With `plain`, a pool ends with the key sentence's main clause."""

    def __init__(self, engine: Engine, pipeline: TextPipeline, plain: bool = False) -> None:
        self.plain = plain
        self.engine = engine
        self.pipeline = pipeline
        self.search = Search(
            engine,
            pipeline.subwords,
            pipeline.style.lexicon,
            splice_cost=engine.splice_cost,
            language=pipeline.language,
        )

    def inputs(self, passages: Sequence[Passage]) -> list[Input]:
        """What the model reads: the passage's words, and a vector for each sentence of the article."""
        return self._inputs(passages, list(map(self.sentences, passages)))

    def sentences(self, passage: Passage) -> list[str]:
        """In the form that the model learned from: ordinary capitals, and a hyphen for the minus sign."""
        sentences, language = passage.news_first, self.pipeline.language
        if self.pipeline.style.case is None:
            return sentences
        return language.true_case([each.replace("−", "-") for each in sentences], self.search.lexicon, self._names)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The names that were common enough in training to be one subword each, by their lower case."""
        words = [
            piece[1:] for piece in self.pipeline.subwords.pieces if piece[0] == WORD_START and piece[1:2].isupper()
        ]
        return {word.lower(): word for word in sorted(words) if len(word) > 1}

    def _inputs(self, passages: Sequence[Passage], articles: Sequence[Sequence[str]]) -> list[Input]:
        sizes = [len(passage.numbers) for passage in passages]
        inputs, read = [], self.pipeline.inputs(articles, self.engine.reads_vectors, sizes)
        for passage, sentences, item in zip(passages, articles, read, strict=True):
            # A corpus's own parses are of its opening.
            parses = (
                passage.reading.article.parses if list(passage.numbers) == list(range(len(passage.numbers))) else ()
            )
            inputs.append(extended(item, self.pipeline.extras(sentences, self.engine.extras, parses)))
        return inputs

    def generate(
        self,
        passages: Sequence[Passage],
        options: Options,
        effort: Effort,
        inputs: Sequence[Input] | None = None,
        limits: Callable[[Passage, Wording], Limits] | None = None,
    ) -> list[Pool]:
        """`inputs` are the passages as the model reads them, for a caller that has them already."""
        for phrase in (*options.require, *options.ban):
            # Python passes on an argument's undecodable bytes as surrogates, on which sentencepiece crashes.
            if any("\ud800" <= character <= "\udfff" for character in phrase):
                raise UserError(f"the phrase {phrase!r} holds bytes that aren't text; use a UTF-8 locale")
        # The search sees text as the vocabulary can spell it.
        fold, style = self.pipeline.subwords.fold, self.pipeline.style
        folded = replace(options, require=list(map(fold, options.require)), ban=list(map(fold, options.ban)))
        articles = [passage.news_first if inputs else self.sentences(passage) for passage in passages]
        texts = list(map("\n".join, articles))
        language, lexicon = self.pipeline.language, self.search.lexicon
        wordings = [Wording(text, options, style.case, lexicon, fold, language) for text in texts]
        items = inputs or self._inputs(passages, articles)
        sources = [
            SearchArticle(
                each.reading.article.id,
                item,
                fold(text),
                item.tokens,
                limits=limits(each, wording) if limits else None,
                plain=self.plain,
            )
            for each, item, text, wording in zip(passages, items, texts, wordings, strict=True)
        ]
        return [
            replace(wording.finish(pool), case_guessed=self._guesses_case(passage))
            for passage, wording, pool in zip(passages, wordings, self._pools(sources, folded, effort), strict=True)
        ]

    def _guesses_case(self, passage: Passage) -> bool:
        return self.pipeline.style.case is not None and lacks_case(" ".join(passage.news_first[: len(passage.numbers)]))

    def _pools(self, sources: Sequence[SearchArticle[Input]], options: Options, effort: Effort) -> list[Pool]:
        # How wide a beam grows shows only in the search: a hard request ends with twenty times the rows of an easy one.
        with suppress(TooWide):
            return self.search.pools(sources, options, effort)
        half = len(sources) // 2
        return self._pools(sources[:half], options, effort) + self._pools(sources[half:], options, effort)
