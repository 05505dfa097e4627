"""A corpus from the public dump of English Wikinews: `python -m headgen_plugin.lab.wikinews DUMP CORPUS_DIR`."""

import argparse
import hashlib
import json
import logging
import lzma
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from tqdm import tqdm

from headgen_plugin.desk.corpus import mediawiki
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.corpus.wikitext import story, without_comments
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.files import StagedFolder, checksum, write_json

DUMP_URL = "https://dumps.wikimedia.org/enwikinews/latest/enwikinews-latest-pages-articles.xml.bz2"
INDEX = "corpus.json"
FORMAT_VERSION = 1
CREDIT = (
    "Text by the contributors to English Wikinews, which doesn't endorse this use. Each record's url leads to its "
    "authors and its licence, which is CC BY 2.5 for most. Markup, captions, tables, subheadings and source lists "
    "were removed."
)
SPLIT_STARTS = {"train": "2280", "valid": "15b8", "test": ""}
"""The lowest headline hash of each split, which gives them 86.5%, 5% and 8.5%.

The built-in models' corpus is divided at the same hashes, so no headline that they learned is held out here.
"""
MIN_ARTICLE_WORDS = 40
MIN_HEADLINE_WORDS = 3
OPENING_CHARS = 200
"""Two articles that start with this much of the same text are one story."""

_DATE = re.compile(r"\{\{\s*date\s*\|([^|{}]*)", re.IGNORECASE)
_DIGEST = re.compile(r"wikinews shorts\b", re.IGNORECASE)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WikiStory:
    """One line of a corpus file."""

    id: str
    headline: str
    article: str
    date: str | None
    url: str


def make_corpus(dump: Path, out: Path) -> dict[str, dict[str, int]]:
    """Write the three splits and their index to `out`. Returns the counts: kept by split, and dropped by reason."""
    source = Source.of(dump, "utf-8")
    if not mediawiki.is_english_wikinews(source):
        raise UserError(f"{dump} isn't a dump of English Wikinews; download {DUMP_URL}")
    staged = StagedFolder(out, INDEX)
    try:
        dropped: Counter[str] = Counter()
        pairs = _without_duplicates(_read_pairs(source, dropped), dropped)
        splits = {name: [pair for pair in pairs if split_of(pair.headline) == name] for name in SPLIT_STARTS}
        if empty := [name for name, members in splits.items() if not members]:
            raise UserError(f"{dump} has no usable article for {' or '.join(empty)}; use the whole dump, {DUMP_URL}")
        files = [_write_split(staged.path / f"{name}.jsonl.xz", members) for name, members in splits.items()]
        counts = {"kept": {name: len(members) for name, members in splits.items()}, "dropped": dict(dropped)}
        checksums = {path.name: checksum(path) for path in files}
        index = {"format_version": FORMAT_VERSION, "credit": CREDIT, "dump": dump.name, "checksums": checksums}
        write_json(staged.path / INDEX, index | counts)
        staged.publish()
    finally:
        staged.release()
    return counts


def headline_hash(headline: str) -> str:
    """The SHA-256 of a headline's letters and digits, in lower case."""
    return hashlib.sha256(re.sub(r"\W", "", headline.lower()).encode()).hexdigest()


def split_of(headline: str) -> str:
    return next(name for name, start in SPLIT_STARTS.items() if headline_hash(headline) >= start)


def _read_pairs(source: Source, dropped: Counter[str]) -> Iterator[WikiStory]:
    for place, page in tqdm(mediawiki.pages(source), unit=" articles", disable=None):
        try:
            pair = _pair(page, place)
        except UserError as error:  # A dump can't be mended by hand, so one bad page mustn't stop the run.
            _log.warning("Left out %r. %s", page["title"], error)
            dropped["bad_markup"] += 1
            continue
        if reason := _drop_reason(pair):
            dropped[reason] += 1
        else:
            yield pair


def _pair(page: Mapping[str, str], place: str) -> WikiStory:
    headline = clean_line(page["title"])
    paragraphs = map(clean_line, story(page["text"], place).split("\n\n"))
    return WikiStory(
        id=f"wikinews-{headline_hash(headline)[:12]}",
        headline=headline,
        article="\n\n".join(filter(None, paragraphs)),
        date=_date(page["text"]),
        url="https://en.wikinews.org/wiki/" + quote(headline.replace(" ", "_"), safe="/:,;$!()"),
    )


def _date(wikitext: str) -> str | None:
    """The day of publication, from `{{date|March 4, 2024}}`. A page's timestamp is only that of its last edit."""
    template = _DATE.search(without_comments(wikitext))
    try:
        return datetime.strptime(clean_line(template[1]), "%B %d, %Y").date().isoformat() if template else None
    except ValueError:
        return None


def _drop_reason(pair: WikiStory) -> str | None:
    if _DIGEST.match(pair.headline):
        return "several_stories"
    if len(pair.headline.split()) < MIN_HEADLINE_WORDS:
        return "short_headline"
    return "short_article" if len(pair.article.split()) < MIN_ARTICLE_WORDS else None


def _without_duplicates(pairs: Iterable[WikiStory], dropped: Counter[str]) -> list[WikiStory]:
    """The pairs in the order of their hashes, so that the start of a split is a fair sample of it.

    Of two copies the one with the higher hash stays, so a story that is in the training set is never held out.
    """
    kept, ids, openings = [], set(), set()
    for pair in sorted(pairs, key=lambda pair: pair.id, reverse=True):
        opening = clean_line(pair.article)[:OPENING_CHARS].lower()
        if pair.id in ids or opening in openings:
            dropped["duplicate"] += 1
        else:
            kept.append(pair)
        ids.add(pair.id)
        openings.add(opening)
    return kept[::-1]


def _write_split(path: Path, pairs: Iterable[WikiStory]) -> Path:
    with lzma.open(path, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(asdict(pair), ensure_ascii=False) + "\n" for pair in pairs)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description="Make train, valid and test files from the dump of English Wikinews.")
    parser.add_argument("dump", type=Path, help=f"your copy of {DUMP_URL}")
    parser.add_argument("out", type=Path, help="the folder to write")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    with exit_on_user_error():
        counts = make_corpus(args.dump, args.out)
    for kind, numbers in counts.items():
        print(f"{kind}: {', '.join(f'{name} {count:,}' for name, count in sorted(numbers.items())) or 'none'}")


if __name__ == "__main__":
    main()
