"""The options of every command that reads articles."""

from typing import Annotated

import typer

Encoding = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="The encoding of the input files, such as cp1252 or utf-16.")
]
ArticleColumn = Annotated[
    str | None,
    typer.Option("--article-column", metavar="NAME", help="The text's column, or a path such as content.rendered."),
]
HeadlineColumn = Annotated[
    str | None,
    typer.Option("--headline-column", metavar="NAME", help="The column or key with the headline, likewise."),
]
IdColumn = Annotated[
    str | None, typer.Option("--id-column", metavar="NAME", help="The column or key with the id, likewise.")
]
