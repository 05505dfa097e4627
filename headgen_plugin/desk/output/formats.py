"""How a result is laid out in text, JSON Lines and CSV, beside any columns that the input had."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from headgen_plugin.desk.output.escaping import cell, json_text, printable
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.errors import UserError

Format = Literal["text", "jsonl", "csv"]
PREFIX = "headgen_"
_SUFFIXES: dict[str, Format] = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv"}


class Layout(ABC):
    """`columns` are the input's own, which are kept. `candidates` is the number that was asked for."""

    file_mark = ""
    """What opens a file, but not a pipe."""

    def __init__(self, columns: Sequence[str], candidates: int) -> None:
        self.columns = columns
        self.candidates = candidates
        # Spreadsheets and databases take "Headline" and "headline" for one name.
        self._taken = {column.strip().casefold() for column in columns}

    def header(self) -> str:
        return ""

    @abstractmethod
    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        """The result's lines, with their endings."""

    def notes(self, result: Result) -> list[str]:
        """The warnings that the record has no room for, as lines for standard error."""
        return []

    def name(self, wanted: str) -> str:
        """The name for one of our columns, which never replaces one of the user's."""
        while wanted in self._taken:
            wanted = PREFIX + wanted
        return wanted

    @property
    def adds_id(self) -> bool:
        return "id" in self.columns or "id" not in self._taken


class Text(Layout):
    """A headline a line. With several candidates, an empty line ends each article's."""

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        lines = [candidate.text for candidate in result.candidates] + [""] if self.candidates > 1 else [result.headline]
        return "".join(f"{printable(line)}\n" for line in lines)

    def notes(self, result: Result) -> list[str]:
        notes = [f"{result.id}: {warning}" for warning in result.warnings]
        for number, candidate in enumerate(result.candidates[1:], 2):
            notes += [f"{result.id}, candidate {number}: {warning}" for warning in candidate.warnings]
        return list(map(printable, notes))


class JsonLines(Layout):
    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        ours = {self.name(key): value for key, value in asdict(result).items() if key != "id"}
        return json_text({**({"id": result.id} if self.adds_id else {}), **fields, **ours}) + "\n"


class Csv(Layout):
    file_mark = "\ufeff"  # Without it, Excel reads UTF-8 as the system's old code page.

    def header(self) -> str:
        ours = ["headline", "warnings"]
        for number in range(2, self.candidates + 1):
            ours += [f"candidate_{number}", f"candidate_{number}_warnings"]
        return _row([*self._theirs(), *map(self.name, ours)])

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        theirs = {"id": printable(result.id), **fields}
        ours = [result.headline, " | ".join(result.warnings)]
        for candidate in result.candidates[1:]:
            ours += [candidate.text, " | ".join(candidate.warnings)]
        return _row([*map(theirs.get, self._theirs()), *ours, *[""] * (2 * self.candidates - len(ours))])

    def _theirs(self) -> list[str]:
        return list(self.columns) if "id" in self._taken else ["id", *self.columns]


LAYOUTS: dict[Format, type[Layout]] = {"text": Text, "jsonl": JsonLines, "csv": Csv}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in _SUFFIXES:
        raise UserError(f"can't tell the format of {path}; end its name in .csv, .jsonl or .txt, or give --format")
    return _SUFFIXES[path.suffix.lower()]


def encode(text: str) -> bytes:
    """UTF-8, whatever the locale. Half a surrogate pair, which JSON input can hold, is spelled out."""
    return text.encode(errors="backslashreplace")


def _row(values: Iterable[Any]) -> str:
    # Unquoted, "a;=1+1" would be split into a formula by a spreadsheet that also breaks at semicolons.
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(cell, values))
    return line.getvalue()
