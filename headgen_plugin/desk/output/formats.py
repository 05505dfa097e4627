"""How a result is laid out in text, JSON Lines and CSV, beside any columns that the input had."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from headgen_plugin.desk.output.escaping import cell, json_text, printable
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.errors import UserError

Format = Literal["text", "jsonl", "csv"]
Outcome = TypeVar("Outcome")
PREFIX = "headgen_"
CSV_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 as the system's old code page."""
_SUFFIXES: dict[str, Format] = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv"}


class Layout(ABC, Generic[Outcome]):
    """How one format writes a job's outcomes: a header, and a record for each article.

    `columns` are the input's own, which are kept. `candidates` is the number that was asked for.
    """

    file_mark = ""
    """What opens a file, but not a pipe."""

    def __init__(self, columns: Sequence[str], candidates: int = 1) -> None:
        self.columns = columns
        self.candidates = candidates
        # Spreadsheets and databases take "Headline" and "headline" for one name.
        self._taken = {column.strip().casefold() for column in columns}

    def header(self) -> str:
        return ""

    @abstractmethod
    def record(self, result: Outcome, fields: Mapping[str, Any]) -> str:
        """The result's lines, with their endings."""

    def notes(self, result: Outcome) -> list[str]:
        """The warnings that the record has no room for, as lines for standard error."""
        return []

    def remarks(self) -> list[str]:
        """What to tell the user about a finished file."""
        return []

    def name(self, wanted: str) -> str:
        """The name for one of our columns, which never replaces one of the user's."""
        while wanted in self._taken:
            wanted = PREFIX + wanted
        return wanted

    @property
    def adds_id(self) -> bool:
        """Whether a JSON record gets an "id". It doesn't if the input has one in another spelling, such as "ID"."""
        return "id" in self.columns or "id" not in self._taken

    @property
    def their_columns(self) -> list[str]:
        """A table's first columns: the input's, led by an id if it has none."""
        return list(self.columns) if "id" in self._taken else ["id", *self.columns]

    def json_line(self, id: str, fields: Mapping[str, Any], ours: Mapping[str, Any]) -> str:
        renamed = {self.name(key): value for key, value in ours.items() if key != "id"}
        return json_text({**({"id": id} if self.adds_id else {}), **fields, **renamed}) + "\n"

    def csv_header(self, ours: Iterable[str]) -> str:
        return _row([*self.their_columns, *map(self.name, ours)])

    def csv_line(self, id: str, fields: Mapping[str, Any], ours: Iterable[Any]) -> str:
        return _row([*map({"id": printable(id), **fields}.get, self.their_columns), *ours])


class Text(Layout[Result]):
    """A headline a line. With several candidates, an empty line ends each article's."""

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        lines = [candidate.text for candidate in result.candidates] + [""] if self.candidates > 1 else [result.headline]
        return "".join(f"{printable(line)}\n" for line in lines)

    def notes(self, result: Result) -> list[str]:
        notes = [f"{result.id}: {warning}" for warning in result.warnings]
        for number, candidate in enumerate(result.candidates[1:], 2):
            notes += [f"{result.id}, candidate {number}: {warning}" for warning in candidate.warnings]
        return list(map(printable, notes))


class _Records(Layout[Result]):
    def remarks(self) -> list[str]:
        renamed = self.name("headline")
        remark = f"The input has a headline column of its own, so the new headlines are in {renamed}."
        return [] if renamed == "headline" else [remark]


class JsonLines(_Records):
    """Each result as one JSON object, after the input's own fields."""

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        return self.json_line(result.id, fields, asdict(result))


class FirstJsonLines(_Records):
    """The first release's fields alone, so that a file which it began has the same ones in every record."""

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        candidates = [{"text": each.text, "score": each.score, "warnings": each.warnings} for each in result.candidates]
        ours = {"headline": result.headline, "candidates": candidates, "warnings": result.warnings}
        return self.json_line(result.id, fields, ours)


class Csv(_Records):
    """A row for each article: the input's columns, the headline and its warnings, and any further candidates."""

    file_mark = CSV_MARK

    def header(self) -> str:
        ours = ["headline", "warnings"]
        for number in range(2, self.candidates + 1):
            ours += [f"candidate_{number}", f"candidate_{number}_warnings"]
        return self.csv_header(ours)

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        ours = [result.headline, " | ".join(result.warnings)]
        for candidate in result.candidates[1:]:
            ours += [candidate.text, " | ".join(candidate.warnings)]
        return self.csv_line(result.id, fields, [*ours, *[""] * (2 * self.candidates - len(ours))])


LAYOUTS: dict[Format, type[Layout[Result]]] = {"text": Text, "jsonl": JsonLines, "csv": Csv}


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
