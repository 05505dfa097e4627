"""`headgen models`."""

import json
from typing import Annotated

import typer


def models(as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False) -> None:
    """List every system, with its paper, section and size."""
    from headgen_plugin.lab.evaluation.systems import describe_systems, systems_table

    systems = describe_systems()
    print(json.dumps([system._asdict() for system in systems], indent=1) if as_json else systems_table(systems))
