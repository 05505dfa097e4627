"""Articles a batch at a time."""

from collections.abc import Iterable, Iterator

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.errors import UserError


def batched(articles: Iterable[Article], size: int) -> Iterator[list[Article]]:
    """Lists of `size` articles. Those before a bad one are all given before its error, whatever the size."""
    batch: list[Article] = []
    try:
        for article in articles:
            batch.append(article)
            if len(batch) == size:
                yield batch
                batch = []
    except UserError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
