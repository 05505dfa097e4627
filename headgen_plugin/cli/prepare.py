"""`headgen prepare`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn

SPLIT_FLAGS = ("--train", "--valid", "--test")


class PrepareCommand(TyperCommand):
    """Lets a split's flag take several files, as a shell's glob gives them. Click wants the flag before each."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled: list[str] = []
        flag = None
        for argument in args:
            if argument.startswith("-"):
                flag = argument.partition("=")[0]
            elif flag in SPLIT_FLAGS and spelled[-1] != flag:
                spelled.append(flag)
            spelled.append(argument)
        return super().parse_args(ctx, spelled)


def _files(help: str) -> Any:
    return typer.Option(metavar="FILE...", help=help)


def _setting(help: str, least: int = 1) -> Any:
    return typer.Option(min=least, metavar="N", help=f"{help}  [default: the preset's]")


def prepare(
    out: Annotated[Path, typer.Option(metavar="DATA", help="The data directory to write.")],
    corpus: Annotated[
        list[Path] | None, typer.Argument(metavar="[CORPUS]...", help="Files or folders to split by a stable hash.")
    ] = None,
    train: Annotated[list[Path] | None, _files("The training set.")] = None,
    valid: Annotated[list[Path] | None, _files("The validation set.")] = None,
    test: Annotated[list[Path] | None, _files("The test set.")] = None,
    gigaword: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Read the other files as lists of this folder's months, like train.splits."
        ),
    ] = None,
    preset: Annotated[str | None, typer.Option(help="small, thesis or report.  [default: small]")] = None,
    like: Annotated[
        str | None, typer.Option(metavar="DATA_OR_BUNDLE", help="Reuse its subwords and sentence encoder.")
    ] = None,
    pretrained: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Use this T5 model's subwords, for sent2vec_t5.")
    ] = None,
    vocab_size: Annotated[int | None, _setting("Subwords to learn.")] = None,
    vector_dim: Annotated[int | None, _setting("Width of the sentence vectors.")] = None,
    vector_epochs: Annotated[int | None, _setting("Epochs of Doc2Vec.")] = None,
    opening_tokens: Annotated[int | None, _setting("Subwords of opening; 0 is the first sentence alone.", 0)] = None,
    filter: Annotated[
        str | None, typer.Option(help="basic, namas or namas-substring.  [default: the preset's]")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Worker processes.")] = 1,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="doc2vec, a sentence-transformers model, an .npz file of your vectors, or none.  [default: doc2vec]",
        ),
    ] = None,
    annotate: Annotated[
        bool | None, typer.Option(help="Store tags and facts, for feature_rich and ftsum.  [default: as --like has]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers, not local ones.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The articles' language, such as de or hi.  [default: en]")
    ] = None,
) -> None:
    """Turn articles and their headlines into a data directory for fairseq-train."""
    from headgen_plugin.desk.corpus.columns import Columns
    from headgen_plugin.lab.prepare import run
    from headgen_plugin.lab.prepare.like import open_pipeline
    from headgen_plugin.lab.prepare.settings import choose_settings

    pipeline = open_pipeline(like) if like else None
    settings = choose_settings(
        preset,
        pipeline,
        pretrained=pretrained,
        encoder=encoder,
        vocab_size=vocab_size,
        vector_dim=vector_dim,
        vector_epochs=vector_epochs,
        opening_tokens=opening_tokens,
        filter=filter,
        annotate=annotate,
        language=language,
    )
    sources = run.gather_sources(corpus, train, valid, test, gigaword)
    columns = Columns(article_column, headline_column, id_column)
    counts = run.prepare(
        sources, out, settings, like=pipeline, encoding=encoding, columns=columns, jobs=jobs, scheduler=scheduler
    )
    print(run.describe(counts))
