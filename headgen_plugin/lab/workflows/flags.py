"""Reading the flags that a user gives for fairseq-train, and telling which of them change the model."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from headgen_plugin.errors import UserError
from headgen_plugin.files import fingerprint

DEFAULT_SEED = 1
WHEN_TO_STOP = ("--max-epoch", "--max-update", "--patience", "--stop-time-hours")
_HOW_IT_RUNS = re.compile(
    "--(cpu|compile|num-workers|data-buffer-size|empty-cache-freq|device-id|ddp-backend|distributed-(?!world-size).*"
    "|log-.*|no-progress-bar|tensorboard-logdir|wandb-project|keep-.*|no-epoch-checkpoints)"
)
_FLAG = re.compile(r"(?:^| )(--[a-z][\w-]*)[ =]?(.*?)(?= --[a-z]|$)", re.DOTALL)

Settings = dict[str, list[str]]
"""Each flag's values, one for each time that it was given."""


def flag_value(flag: str, words: Sequence[str]) -> str | None:
    """The last value of a flag that takes one."""
    value = None
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word == flag:
            value = following
        elif word.startswith(f"{flag}="):
            value = word.partition("=")[2]
    return value


def whole_number(flag: str, words: Sequence[str], default: int) -> int:
    value = flag_value(flag, words)
    if value is not None and not value.isdecimal():
        raise UserError(f"{flag} is {value}; give a whole number")
    return default if value is None else int(value)


def read_settings(line: str, leave_out: Collection[str] = ()) -> Settings:
    """From flags that are joined by spaces. An absolute path is kept only as its name and a fingerprint."""
    settings = defaultdict(list)
    for flag, value in _FLAG.findall(line):
        settings[flag].append(f"{Path(value).name} ({fingerprint(value)})" if Path(value).is_absolute() else value)
    settings["--seed"] = settings["--seed"][-1:] or [str(DEFAULT_SEED)]
    return {flag: values for flag, values in settings.items() if flag not in leave_out}


def differing(earlier: Settings, now: Settings) -> list[str]:
    """The flags that were added, dropped or changed, but for those that leave the model as it is."""
    return [flag for flag in earlier | now if earlier.get(flag) != now.get(flag) and not _HOW_IT_RUNS.fullmatch(flag)]


def patience(settings: Settings) -> float:
    """How many validations without gain end a run."""
    value = settings.get("--patience", [""])[-1]
    return int(value) or math.inf if value.isdecimal() else math.inf


def spelled(flag: str, settings: Settings) -> str:
    return " ".join(f"{flag} {value}".strip() for value in settings.get(flag, ())) or f"no {flag}"
