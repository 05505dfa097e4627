"""`headgen lead`."""

from pathlib import Path
from typing import Annotated

import typer


def lead(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Corpus files or folders.")],
    words: Annotated[int | None, typer.Option(min=1, help="Keep this many words.  [default: 16]")] = None,
    chars: Annotated[int | None, typer.Option(min=1, help="Keep this many characters instead.")] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the input files.")] = "utf-8",
) -> None:
    """Print the lead baseline: each article's opening words, one line per article."""
    from headgen_plugin.corpus.readers import read_articles
    from headgen_plugin.evaluation.lead import lead_headline

    for article in read_articles(corpus, encoding=encoding):
        print(lead_headline(article, words=words, chars=chars))
