"""Running a workflow's commands. Each is shown first, in a form that can be pasted into a shell."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import headgen_plugin

PLUGIN = Path(headgen_plugin.__file__).parent


@dataclass(frozen=True)
class Commands:
    """Runs a workflow's commands, adding the user's own flags to each."""

    run_headgen: Callable[[list[str]], object]
    """Runs a subcommand of `headgen` in this process, given its name and arguments."""
    flags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The user's own flags for "prepare", "generate", "write", "passages" and "report". They come last, and so win."""

    def flags_for(self, name: str) -> list[str]:
        return list(self.flags.get(name, ()))

    def headgen(self, name: str, *arguments: object, out: TextIO | None = None) -> None:
        words = [name, *map(str, arguments), *self.flags_for(name)]
        _show("headgen", *words)
        with redirect_stdout(out) if out else nullcontext():
            self.run_headgen(words)

    def save(self, path: Path, name: str, *arguments: object) -> None:
        """Write a subcommand's output to `path`. One that fails or is killed leaves the earlier file."""
        temporary = path.with_name(f"{path.name}.tmp")
        with temporary.open("w", encoding="utf-8") as out:
            self.headgen(name, *arguments, out=out)
        temporary.replace(path)

    def fairseq(self, name: str, data: Path, *arguments: object, logs: Sequence[TextIO]) -> None:
        """Run `fairseq-NAME` with the plugin, and copy its output to each of `logs`. If it fails, end as it did."""
        words = [*map(str, (data, "--user-dir", PLUGIN, *arguments)), *self.flags_for(name)]
        _show(f"fairseq-{name}", *words)
        if status := run_module(f"fairseq_cli.{name}", words, logs):
            note(f"headgen: fairseq-{name} failed. Mend the cause above, and repeat the command to continue.")
            raise SystemExit(status if status > 0 else 128 - status)  # A shell's status for death by a signal.


def run_module(module: str, arguments: Sequence[str], logs: Sequence[TextIO]) -> int:
    """By this Python and not by PATH, which lacks fairseq's commands unless the environment is activated."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", module, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
        for line in process.stdout or ():
            for log in logs:
                log.write(line)
                log.flush()
    return process.returncode


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _show(*words: str) -> None:
    note(f"+ {shlex.join(words)}")
