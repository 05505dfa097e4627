"""Drawing a survey's articles from a test set."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.cleaning import clean_line, mask_digits
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.workdir import REFERENCE, Results
from headgen_plugin.lab.survey.folders import CorpusResults
from headgen_plugin.lab.survey.store import Item

logger = logging.getLogger(__name__)


def draw(results: Results, systems: Sequence[str], count: int, seed: int) -> list[Item]:
    """`count` articles, or all, each with its first reference. With no `systems`, all with a folder take part."""
    results.check_names(systems)
    names = systems or [name for name, system in results.systems.items() if system.folder]
    usable = [index for index, article in enumerate(results.articles) if results.sentences[index] and article.headlines]
    if not usable:
        raise UserError(f"the test set of {results.data.folder} has no article with both text and a headline")
    headlines = {name: results.systems[name].headlines for name in names}
    mask = results.data.pipeline.rules.mask
    return [_item(results.articles[index], index, headlines, mask) for index in _chosen(usable, count, seed)]


def draw_from_corpus(results: CorpusResults, systems: Sequence[str], count: int, seed: int) -> list[Item]:
    """As `draw`. If the corpus has no headlines at all, the systems are rated without a reference."""
    articles = results.articles
    with_text = [index for index, article in enumerate(articles) if clean_line(article.text)]
    if not with_text:
        raise UserError(f"{results.name} has no article with text; give the test corpus, or name its --article-column")
    headlines = {name: results.headlines(name) for name in systems or results.files}
    if not (usable := [index for index in with_text if articles[index].headlines]):
        logger.warning("%s has no headlines, so no reference is rated. If it has, give --headline-column", results.name)
    if masked := [name for name, lines in headlines.items() if _has_masked_digits(lines)]:
        logger.warning("%s has # and no digit, so every headline's digits are shown as #.", masked[0])
    mask = mask_digits if masked else str
    return [_item(articles[index], index, headlines, mask) for index in _chosen(usable or with_text, count, seed)]


def _chosen(usable: Sequence[int], count: int, seed: int) -> list[int]:
    return sorted(random.Random(seed).sample(usable, min(count, len(usable))))


def _item(article: Article, index: int, systems: Mapping[str, Sequence[str]], mask: Callable[[str], str]) -> Item:
    """All headlines are masked alike, since real digits beside masked ones would give their author away."""
    headlines = {REFERENCE: article.headlines[0]} if article.headlines else {}
    headlines |= {name: lines[index] for name, lines in systems.items()}
    return Item(article.id, article.text, {name: mask(" ".join(text.split())) for name, text in headlines.items()})


def _has_masked_digits(headlines: Sequence[str]) -> bool:
    """A # before a letter may be a hashtag, which says nothing."""
    text = " ".join(headlines)
    return text == mask_digits(text) and any(not after[:1].isalpha() for after in text.split("#")[1:])
