"""`headgen table`."""

from typing import Annotated

import typer

from headgen_plugin.cli.printing import print_lines


def table(
    systems: Annotated[
        list[str], typer.Argument(metavar="NAME=FILE...", help="A row's name, and its file from `score --json`.")
    ],
    title: Annotated[str | None, typer.Option(help="A heading for the table.")] = None,
) -> None:
    """Print several systems' scores as a Markdown table."""
    from headgen_plugin.lab.evaluation.table import markdown_table, read_systems

    print_lines([markdown_table(read_systems(systems), title)])
