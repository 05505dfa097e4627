"""Running a script as a user does, with the real commands or with stand-ins that note their arguments."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPTS = ROOT / "scripts"
SETTINGS = (
    "PREPARE_FLAGS",
    "GENERATE_FLAGS",
    "WRITE_FLAGS",
    "PASSAGES_FLAGS",
    "REPORT_FLAGS",
    "SIZE",
    "STUDY",
    "SPLITS_DIR",
    "SYSTEMS",
    "PYTHON",
    "TORCH",
)


def script(name, *arguments, cwd, status=0, folder=SCRIPTS, **variables):
    environment = {key: value for key, value in os.environ.items() if key not in SETTINGS}
    environment |= {"HEADGEN_VENV": sys.prefix} | {key: str(value) for key, value in variables.items()}
    command = [folder / name, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == status, done.stderr[-3000:]
    return done


def stand_in(path, body=""):
    """A command that adds its name and arguments to the file `calls` in the folder where it runs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    note = "(IFS=$'\\t'; echo \"${0##*/}$IFS${*//$'\\n'/ }\") >>\"$CALLS\""
    path.write_text(f"#!/usr/bin/env bash\nCALLS=${{CALLS:-calls}}\n{note}\n{body}\n")
    path.chmod(0o755)


def real_python():
    return f'exec {shlex.quote(sys.executable)} "$@"'


def calls(folder, *start):
    """The arguments of the noted calls that begin with `start`."""
    path = folder / "calls"
    rows = [line.split("\t") for line in path.read_text().splitlines()] if path.exists() else []
    return [row[len(start) :] for row in rows if row[: len(start)] == list(start)]


def value(arguments, flag):
    return arguments[arguments.index(flag) + 1]
