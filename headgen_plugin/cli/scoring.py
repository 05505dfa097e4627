"""The options of the commands that score headlines or read a work folder."""

from pathlib import Path
from typing import Annotated

import typer

Preset = Annotated[str, typer.Option(help="gigaword (full length) or duc2004 (the first 75 bytes).")]
Unicode = Annotated[bool, typer.Option("--unicode", help="Keep every script, not only a-z and 0-9.")]
Exceptions = Annotated[Path | None, typer.Option(metavar="FOLDER", help="WordNet .exc files of irregular forms.")]
LanguageCode = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE", help="The text's language.  [default: its data directory's, or en]"),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The seed of every random draw.")]
Works = Annotated[list[Path], typer.Argument(metavar="WORK_DIR...", help="Folders from compare.sh or pipeline.sh.")]
TestSet = Annotated[str, typer.Option(metavar="NAME", help="Read SYSTEM/NAME.hyp and the data directory NAME.")]
