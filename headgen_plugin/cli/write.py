"""`headgen write`, and the options that `check` and `serve` share with it.

The command only describes a `WriteJob`. The job reads files into articles (desk/corpus), hands batches of them to a
`Headliner`, which takes each through the five stages (desk/stages/writer.py), and lays out the results (desk/output).
"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from headgen_plugin.cli.reading import ArticleColumn, Encoding, HeadlineColumn, IdColumn
from headgen_plugin.desk.bundle import BATCH_SIZE
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.output.formats import Format
from headgen_plugin.desk.stages.options import Case, Options
from headgen_plugin.errors import UserError

Files = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE", help="Files or folders; - or none is standard input.")
]
OutFormat = Annotated[Format | None, typer.Option(help="[default: text, or as the name of --out ends]")]
Out = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a file that keeps the input's columns. Repeat the command to resume."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace --out, or another unfinished run.")]
Model = Annotated[
    str, typer.Option(metavar="auto|fast|best|BUNDLE", help="auto is best once that is fetched, and until then fast.")
]
Checker = Annotated[
    Literal["auto", "words", "model", "none"],
    typer.Option(help="What checks each headline; auto is model with best, else words."),
]
Style = Annotated[Path | None, typer.Option(metavar="FILE", help="House style and slots, in TOML.")]
Slots = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="One of the style's slots, or web, seo, print or push; or all. Repeat for more."),
]
Keyword = Annotated[str | None, typer.Option(metavar="PHRASE", help="What an SEO slot has early. [default: a name]")]
Device = Annotated[Literal["cpu", "cuda"], typer.Option(help="Where the models run.")]
Bf16 = Annotated[bool, typer.Option("--bf16", help="Compute in bfloat16, if torch runs the model.")]
Int8 = Annotated[bool, typer.Option("--int8", help="Use 8-bit weights: faster for a large cGRU, and less exact.")]
BatchSize = Annotated[int, typer.Option(min=1, metavar="N", help="How many articles are searched together.")]
Jobs = Annotated[int, typer.Option(min=1, metavar="N", help="Worker processes. The results are the same.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers, not local ones.")
]


def write(
    files: Files = None,
    model: Model = "auto",
    max_chars: Annotated[int | None, typer.Option(metavar="N", help="The most characters in a headline.")] = None,
    min_chars: Annotated[int | None, typer.Option(metavar="N", help="The fewest characters in a headline.")] = None,
    candidates: Annotated[int, typer.Option(metavar="N", help="Different headlines per article.")] = Options.candidates,
    require: Annotated[list[str] | None, typer.Option(metavar="PHRASE", help="Must occur. Repeat for more.")] = None,
    ban: Annotated[list[str] | None, typer.Option(metavar="WORD", help="Must not occur. Repeat for more.")] = None,
    case: Annotated[Case, typer.Option(help="Letter case; model follows its training headlines.")] = Options.case,
    format: OutFormat = None,
    out: Out = None,
    overwrite: Overwrite = False,
    grounding: Annotated[bool, typer.Option(help="Take names and numbers only from the article.")] = Options.grounding,
    well_formed: Annotated[
        bool, typer.Option(help="Allow no repetition, dangling word or unbalanced mark.")
    ] = Options.well_formed,
    boost: Annotated[float, typer.Option(metavar="X", help="0.1 favours the article's words by 10%.")] = Options.boost,
    beam: Annotated[int, typer.Option(metavar="N", help="Hypotheses kept at each step.")] = Options.beam,
    length_penalty: Annotated[
        float, typer.Option(metavar="X", help="Higher favours longer headlines.")
    ] = Options.length_penalty,
    max_tokens: Annotated[int, typer.Option(metavar="N", help="The most subwords in a headline.")] = Options.max_tokens,
    bf16: Bf16 = False,
    batch_size: BatchSize = BATCH_SIZE,
    encoding: Encoding = "utf-8",
    article_column: ArticleColumn = None,
    headline_column: HeadlineColumn = None,
    id_column: IdColumn = None,
    int8: Int8 = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    checker: Checker = "auto",
    only_supported: Annotated[
        bool, typer.Option("--only-supported", help="Give no headline in place of one that fails its check.")
    ] = False,
    passage: Annotated[
        list[str] | None,
        typer.Option(metavar="START:END", help="Write from these characters of the article. Repeat for more."),
    ] = None,
    device: Device = "cpu",
    style: Style = None,
    slot: Slots = None,
    keyword: Keyword = None,
) -> None:
    """Write a headline for each article. Plain text is one article."""
    from headgen_plugin.desk.output.bulk import write_file
    from headgen_plugin.desk.output.job import STDIN, WriteJob
    from headgen_plugin.desk.output.printing import print_results

    options = Options(
        max_chars=max_chars,
        min_chars=min_chars,
        candidates=candidates,
        require=require or (),
        ban=ban or (),
        case=case,
        grounding=grounding,
        well_formed=well_formed,
        boost=boost,
        beam=beam,
        length_penalty=length_penalty,
        max_tokens=max_tokens,
        only_supported=only_supported,
        passage=list(map(_span, passage or ())),
        style=style,
        slots=slot or (),
        keyword=keyword,
    )
    columns = Columns(article_column, headline_column, id_column)
    job = WriteJob(files or [STDIN], encoding, columns, model, bf16, batch_size, options, int8, checker, device)
    if out is None:
        print_results(job, format or "text", jobs, scheduler)
    else:
        write_file(job, out, format, overwrite, jobs, scheduler)


def _span(text: str) -> tuple[int, int]:
    start, _, end = text.partition(":")
    try:
        return int(start), int(end)
    except ValueError:
        raise UserError(f"--passage takes two places in the article, such as 120:340, not {text!r}") from None
