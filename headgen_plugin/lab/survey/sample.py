"""Drawing a survey's articles from a work folder."""

import random
from collections.abc import Sequence

from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.workdir import REFERENCE, Results
from headgen_plugin.lab.survey.store import Item


def draw(results: Results, systems: Sequence[str], count: int, seed: int) -> list[Item]:
    """`count` articles, or all, each with its first reference. With no `systems`, all with a folder take part."""
    results.check_names(systems)
    names = systems or [name for name, system in results.systems.items() if system.folder]
    usable = [index for index, article in enumerate(results.articles) if results.sentences[index] and article.headlines]
    if not usable:
        raise UserError(f"the test set of {results.data.folder} has no article with both text and a headline")
    # Real digits beside masked ones would give the reference away.
    mask = results.data.pipeline.rules.mask
    items = []
    for index in sorted(random.Random(seed).sample(usable, min(count, len(usable)))):
        article = results.articles[index]
        headlines = {
            REFERENCE: article.headlines[0],
            **{name: results.systems[name].headlines[index] for name in names},
        }
        items.append(
            Item(article.id, article.text, {name: mask(" ".join(text.split())) for name, text in headlines.items()})
        )
    return items
