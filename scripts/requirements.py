"""Print requirements from pyproject.toml: python scripts/requirements.py light|oldest.

`light` is what writing, checking and serving need. `oldest` is the same and the t5 extra, each at its lowest release.
"""

import re
import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
project, lab_only = settings["project"], settings["tool"]["headgen"]["lab-only"]
extras = project["optional-dependencies"]
desk = [line for line in project["dependencies"] if re.split(r"[^\w.-]", line)[0] not in lab_only]

match sys.argv[1:]:
    case ["light"]:
        print(*desk, *extras["html"], sep="\n")
    case ["oldest"]:
        print(*(line.replace(">=", "==") for line in [*desk, *extras["t5"]]), sep="\n")
    case _:
        sys.exit(__doc__)
