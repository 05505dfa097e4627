"""What a package needs to add an architecture: `register_architecture`, and the parts to build on."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.architectures import ARCHITECTURES, THESIS, THESIS_RECIPE, Architecture, in_both_sizes
from headgen_plugin.lab.nn.attention import BaseAttention, Memory
from headgen_plugin.lab.nn.batch import Encoded, Sources
from headgen_plugin.lab.nn.config import Config, InputSizes, ModelConfig, T5Config, flag
from headgen_plugin.lab.nn.decoder import DECODERS, Decoder
from headgen_plugin.lab.nn.encoders import ENCODERS, Encoder, WordEncoder
from headgen_plugin.lab.nn.frame import Frame, Widths
from headgen_plugin.lab.prepare.settings import PRESETS

__all__ = [
    "PAD",
    "Architecture",
    "BaseAttention",
    "Decoder",
    "Encoded",
    "Encoder",
    "Frame",
    "InputSizes",
    "Memory",
    "ModelConfig",
    "Sources",
    "T5Config",
    "Widths",
    "WordEncoder",
    "flag",
    "register_architecture",
]

_RESERVED = ("lead", "bm25", "reference", "data", "bundle")
"""The systems that need no training, and the other folders of a comparison."""
_RECIPE_NEEDS = ("optimizer", "lr", "batch_size", "max_epoch")


def register_architecture(
    name: str,
    row: ModelConfig | Architecture,
    *,
    encoder: type[Encoder] | None = None,
    decoder: type[Frame] | None = None,
) -> None:
    """Make `name` a value of `--arch`. Registering the same thing again changes nothing.

    A `ModelConfig` gets the thesis's recipe, and a `_small` form. An `Architecture` is added as it is.
    `encoder` and `decoder` are new parts, which take the names that the configuration gives them.
    """
    if not re.fullmatch(r"[a-z0-9_]+", name) or name in _RESERVED:  # It also names a folder.
        raise UserError(f"{name!r} can't name an architecture; use a-z, 0-9 and _, and none of {', '.join(_RESERVED)}")
    if isinstance(row, ModelConfig):
        rows = in_both_sizes(name, Architecture(row, THESIS_RECIPE, paper=""))
    elif isinstance(row, Architecture) and isinstance(row.config, Config):
        # A row's paper defaults to the thesis, which mustn't be credited with a row that cites no section of it.
        rows = {name: replace(row, paper="") if row.paper == THESIS and not row.section else row}
    else:
        raise UserError(f"{name} needs a ModelConfig, or an Architecture that holds a ModelConfig or a T5Config")
    for row_name, new_row in rows.items():
        _check_row(row_name, new_row)
    config = rows[name].config
    if isinstance(config, ModelConfig):
        encoders = _new_part("encoder", config.encoder, encoder, Encoder, ENCODERS)
        DECODERS.update(_new_part("decoder", config.decoder, decoder, Frame, DECODERS))
        ENCODERS.update(encoders)
    elif encoder or decoder:
        raise UserError(f"{name} is a T5, which has its own encoder and decoder; leave them out")
    for row_name, new_row in rows.items():
        ARCHITECTURES.setdefault(row_name, new_row)


def _check_row(name: str, row: Architecture) -> None:
    if replace(ARCHITECTURES.get(name, row), package=row.package) != row:
        raise UserError(f"there is already an architecture called {name}; choose another name")
    if missing := [setting for setting in _RECIPE_NEEDS if setting not in row.recipe]:
        raise UserError(f"{name}'s recipe lacks {', '.join(missing)}; give at least {', '.join(_RECIPE_NEEDS)}")
    if row.preset not in PRESETS:
        raise UserError(f"{name}'s preset is {row.preset!r}; choose from {', '.join(PRESETS)}")


def _new_part(kind: str, name: str, part: Any, base: type, table: Mapping[str, type]) -> dict[str, Any]:
    """What to add to `table`. A name never changes its meaning, since stored models give their parts by name."""
    if part is None:
        if name not in table:
            raise UserError(f"there is no {kind} called {name}; pass its class as {kind}=, or use {', '.join(table)}")
        return {}
    if not (isinstance(part, type) and issubclass(part, base)):
        raise UserError(f"{kind}= needs a subclass of {base.__name__}, not {part!r}")
    if table.get(name, part) is not part:
        raise UserError(f'the {kind} called {name} is another class; name yours with ModelConfig({kind}="...")')
    return {name: part}
