"""What every stage of one `prepare` run is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.inputs.pipeline import FREQUENCIES_FILE, TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.files import checksum
from headgen_plugin.lab.prepare.directory import read_rows, sentences_file
from headgen_plugin.lab.prepare.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

SHARD = 200
UNSPLIT = "corpus"
"""The key of files that are to be split by hash."""


@dataclass
class Job:
    sources: Mapping[str, Sequence[Path]]
    """The files of each split, or of UNSPLIT."""
    encoding: str
    columns: Columns
    settings: Settings
    like: TextPipeline | None
    jobs: int
    work: Path
    """The folder that holds the finished stages' files."""
    counts: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Per split: `kept`, `sentences`, `cut`, and `dropped` by reason. The first stage gives them."""

    def articles(self, split: str) -> Iterator[Article]:
        return read_articles(self.sources[split], encoding=self.encoding, columns=self.columns)

    def rows(self, split: str) -> Iterator[dict[str, Any]]:
        return read_rows(self.work / sentences_file(split))

    def sample(self, most: int) -> Iterator[dict[str, Any]]:
        """At most `most` training articles, spread over the corpus."""
        return islice(self.rows("train"), 0, None, -(-self.counts["train"]["kept"] // most))

    def map(self, function: Callable[[list[Item]], Iterable[Result]], items: Iterable[Item]) -> Iterator[Result]:
        """Apply `function` to shards of `items` on the job's workers, in order, with a few shards in memory."""
        stream = iter(items)
        shards = iter(lambda: list(islice(stream, SHARD)), [])
        # A round at a time, because joblib reads ahead in another thread, and would buffer results without bound.
        with Parallel(self.jobs) as parallel:
            while round_ := list(islice(shards, 4 * self.jobs)):
                if len(round_) == 1:
                    yield from function(round_[0])
                else:
                    for results in parallel(map(delayed(function), round_)):
                        yield from results

    def map_with_pipeline(
        self, function: Callable[..., Iterable[Result]], items: Iterable[Item], *arguments: Any
    ) -> Iterator[Result]:
        """As `map`, of `function(pipeline, shard, *arguments)` with the text pipeline that the earlier stages left."""
        pipeline = TextPipeline(self.work)
        version = pipeline.fingerprint, pipeline.is_annotated and checksum(self.work / FREQUENCIES_FILE)
        return self.map(partial(_with_pipeline, function, self.work, version, arguments), items)


def _with_pipeline(function: Callable[..., Any], folder: Path, version: Any, arguments: Any, shard: list[Any]) -> Any:
    return function(_pipeline(folder, version), shard, *arguments)


@lru_cache(maxsize=1)
def _pipeline(folder: Path, version: Any) -> TextPipeline:
    """A worker loads it once. The worker may outlive this run, so the files' version is part of the cache's key."""
    if not folder.is_dir():
        raise UserError(f"a worker can't see {folder}; put --out on a file system that every worker has at that path")
    return TextPipeline(folder)
