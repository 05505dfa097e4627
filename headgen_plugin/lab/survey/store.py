"""A survey as one SQLite file: its articles, their headlines, the raters and their answers."""

import hmac
import secrets
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from headgen_plugin.errors import UserError
from headgen_plugin.files import check_version, fingerprint
from headgen_plugin.lab.survey.names import folded

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"hgsv")
Question = Literal["readability", "relevance"]
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE survey (seed TEXT NOT NULL);
CREATE TABLE articles (number INTEGER PRIMARY KEY, id TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE headlines (number INTEGER PRIMARY KEY, article INTEGER NOT NULL REFERENCES articles, text TEXT NOT NULL);
CREATE TABLE authors (headline INTEGER NOT NULL REFERENCES headlines, system TEXT NOT NULL);
CREATE TABLE raters (name TEXT PRIMARY KEY COLLATE NOCASE, token TEXT NOT NULL UNIQUE);
CREATE TABLE answers (
    rater TEXT NOT NULL REFERENCES raters,
    headline INTEGER NOT NULL REFERENCES headlines,
    question TEXT NOT NULL,
    score INTEGER NOT NULL CHECK (score BETWEEN 1 AND 10),
    answered TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (rater, headline, question)
);
"""


class Item(NamedTuple):
    id: str
    text: str
    headlines: Mapping[str, str]
    """By system."""


class Task(NamedTuple):
    """An article as one rater gets it."""

    text: str
    headlines: list[tuple[int, str]]
    """Each one's number and text, in the rater's order. The numbers follow the systems, so they stay on the server."""


class Answer(NamedTuple):
    """One rater's score for one headline, on one question."""

    rater: str
    article: int
    article_id: str
    headline: int
    text: str
    system: str
    question: str
    score: int


class Survey:
    """A survey's SQLite file, open for reading and writing.

    Each call is a transaction of its own, and is on the disk when it returns.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise UserError(f"there is no survey {path}; make one with headgen survey create")
        with self._open() as db:
            if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise UserError(f"{path} isn't a survey; give a file from headgen survey create")
            check_version(path, db.execute("PRAGMA user_version").fetchone()[0], FORMAT_VERSION)

    @classmethod
    def create(cls, path: Path, items: Sequence[Item], seed: int) -> "Survey":
        """A headline that several systems wrote is stored, and so rated, once."""
        if path.exists():
            raise UserError(f"{path} exists, and may hold answers; choose another --out")
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, "survey")
            with closing(sqlite3.connect(draft)) as db, db:
                db.executescript(SCHEMA)
                db.execute("INSERT INTO survey VALUES (?)", [str(seed)])
                for number, item in enumerate(items):
                    _insert(db, number, item)
            draft.rename(path)
        return cls(path)

    def join(self, name: str, secret: str | None = None) -> str:
        """Add a rater, and return the token in their link. To join again with the same `secret` gives the same token.

        Names are compared here and not by SQLite, which knows only the case of A to Z. So a stored survey may hold both
        Émile and émile, and they stay two raters.
        """
        if not (key := folded(name)):
            raise UserError("Type your name to start.")
        token = hmac.digest((secret or secrets.token_hex()).encode(), key.encode(), "sha256")[:12].hex()
        with self._open() as db:
            db.execute("BEGIN IMMEDIATE")
            names = dict(db.execute("SELECT token, name FROM raters"))
            if token not in names:
                if key in map(folded, names.values()):
                    raise UserError(
                        "That name is taken. If it is yours, open your link, which the organiser has too. "
                        "If not, add an initial."
                    )
                db.execute("INSERT INTO raters VALUES (?, ?)", [name, token])
        return token

    def raters(self) -> dict[str, str]:
        """Names by token."""
        with self._open() as db:
            return dict(db.execute("SELECT token, name FROM raters ORDER BY rowid"))

    def tasks(self, rater: str) -> list[Task]:
        """The articles, and each one's headlines, shuffled by the survey's seed and the rater's name."""
        with self._open() as db:
            [seed] = db.execute("SELECT seed FROM survey").fetchone()
            tasks = {number: Task(text, []) for number, text in db.execute("SELECT number, text FROM articles")}
            headlines = db.execute("SELECT article, number, text FROM headlines").fetchall()
        # The order hangs on a headline's text, not on its system, so even the seed gives nothing away.
        for article, number, text in sorted(headlines, key=lambda row: fingerprint([seed, rater, row[0], row[2]])):
            tasks[article].headlines.append((number, text))
        return [tasks[number] for number in sorted(tasks, key=lambda number: fingerprint([seed, rater, number]))]

    def scores(self, rater: str) -> dict[tuple[int, str], int]:
        """By headline and question."""
        with self._open() as db:
            rows = db.execute("SELECT headline, question, score FROM answers WHERE rater = ?", [rater])
            return {(headline, question): score for headline, question, score in rows}

    def answer(self, rater: str, headline: int, question: Question, score: int) -> None:
        with self._open() as db:
            statement = "INSERT OR REPLACE INTO answers (rater, headline, question, score) VALUES (?, ?, ?, ?)"
            db.execute(statement, [rater, headline, question, score])

    def clear(self, rater: str, headline: int, question: Question) -> None:
        """Take an answer back."""
        with self._open() as db:
            db.execute("DELETE FROM answers WHERE (rater, headline, question) = (?, ?, ?)", [rater, headline, question])

    def answers(self) -> list[Answer]:
        """Each answer, once for each system that wrote the headline."""
        with self._open() as db:
            rows = db.execute(
                """SELECT rater, article, id, headline, headlines.text, system, question, score FROM answers
                JOIN authors USING (headline) JOIN headlines ON headlines.number = headline
                JOIN articles ON articles.number = article ORDER BY rater, authors.rowid, question"""
            )
            return [Answer(*row) for row in rows]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            # mode=rw, because SQLite would put an empty file in place of one that was moved away.
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=rw", uri=True, timeout=30)) as db, db:
                db.execute("PRAGMA synchronous = EXTRA")
                yield db
        except sqlite3.DatabaseError as error:
            raise OSError(f"can't use {self.path} as a survey ({error}); check the file and its disk") from error


def _insert(db: sqlite3.Connection, article: int, item: Item) -> None:
    db.execute("INSERT INTO articles VALUES (?, ?, ?)", [article, _storable(item.id), _storable(item.text)])
    numbers: dict[str, int | None] = {}
    for system, text in item.headlines.items():
        if text not in numbers:
            row = [article, _storable(text)]
            numbers[text] = db.execute("INSERT INTO headlines (article, text) VALUES (?, ?)", row).lastrowid
        db.execute("INSERT INTO authors VALUES (?, ?)", [numbers[text], _storable(system)])


def _storable(text: str) -> str:
    """JSON input can hold a lone surrogate, and SQLite can't."""
    return text.encode(errors="replace").decode()
