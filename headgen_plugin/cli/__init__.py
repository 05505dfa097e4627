"""The `headgen` command. A subcommand imports its work when it runs, so that `--help` is instant."""

import logging

import typer

from headgen_plugin.cli import (
    bm25,
    check,
    collect,
    export,
    fetch,
    lead,
    models,
    passages,
    plugin_dir,
    prepare,
    report,
    score,
    serve,
    survey,
    table,
    upgrade,
    workflows,
    write,
)
from headgen_plugin.errors import UserError, exit_on_user_error

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(write.write)
app.command()(check.check)
app.command()(serve.serve)
app.add_typer(workflows.app)
app.command()(fetch.fetch)
app.command(cls=prepare.PrepareCommand)(prepare.prepare)
app.command()(collect.collect)
app.command()(export.export)
app.command()(upgrade.upgrade)
app.command()(passages.passages)
app.command()(score.score)
app.command()(report.report)
app.add_typer(survey.app, name="survey")
app.command()(lead.lead)
app.command()(bm25.bm25)
app.command()(models.models)
app.command()(table.table)
app.command()(plugin_dir.plugin_dir)


@app.callback()
def headgen() -> None:
    """Write headlines for news articles, and train and score the models that do."""


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("headgen_plugin").setLevel(logging.INFO)
    with exit_on_user_error():
        try:
            app(prog_name="headgen")
        except ModuleNotFoundError as error:  # A light install has only what writing, checking and serving need.
            raise UserError(f"this command needs {error.name}; in headgen's folder, run: pip install .") from error
