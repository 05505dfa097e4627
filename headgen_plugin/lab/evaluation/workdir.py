"""The test set and the systems' headlines in work folders, as `headgen compare` and `pipeline` leave them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.lead import lead_headline
from headgen_plugin.lab.prepare.directory import DataDirectory

LEAD = "lead"
UNTRAINED = (LEAD, "bm25")
TEST = "test"
REFERENCE = "reference"
SEED_PREFIX = "seed-"


@dataclass(frozen=True)
class System:
    """One system's headlines for the test set, and the data directory that they were written from."""

    headlines: list[str]
    data: DataDirectory
    folder: Path | None = None
    """None for a lead baseline that was made here."""
    reruns: Sequence[list[str]] = ()
    """The headlines of the same system trained with further seeds."""

    @property
    def runs(self) -> list[list[str]]:
        return [self.headlines, *self.reruns]


class Results:
    """A test set, and every system that has headlines for it.

    A system is a subfolder with a `TEST_SET.hyp`. Those of any work folder but the first carry its name.

    Runs with further seeds lie within it, as `seed-N/TEST_SET.hyp`.

    The test set "test" is that of `WORK/data`. Another is that of the data directory `WORK/TEST_SET`.
    """

    def __init__(self, works: Sequence[Path], test_set: str = TEST) -> None:
        self.test_set = test_set
        self.data = self._data(works[0])
        self.articles = _articles(self.data)
        self.sentences = [sentences for sentences, _ in self.data.sentences(TEST)]
        mask, self.language = self.data.pipeline.rules.mask, self.data.pipeline.language
        leads = [mask(lead_headline(article, language=self.language)) for article in self.articles]
        self.systems = {LEAD: System(leads, self.data)}
        self._add(works[0], self.data, "")
        for work in works[1:]:
            data = self._data(work)
            if _articles(data) != self.articles:
                raise UserError(f"{work} has another test set than {works[0]}; make a report for each")
            self._add(work, data, f"{work.resolve().name}/")

    def experiment(self, name: str, experiment: str) -> list[str] | None:
        """A system's headlines in `TEST_SET.EXPERIMENT.hyp`, if it has them."""
        folder = self.systems[name].folder
        path = folder / f"{self.test_set}.{experiment}.hyp" if folder else None
        return self._headlines(path) if path and path.is_file() else None

    def check_names(self, names: Sequence[str]) -> None:
        if unknown := [name for name in names if name not in self.systems]:
            raise UserError(f"there is no system {unknown[0]}; choose from {', '.join(self.systems)}")

    def _data(self, work: Path) -> DataDirectory:
        return DataDirectory(work / ("data" if self.test_set == TEST else self.test_set))

    def _add(self, work: Path, data: DataDirectory, prefix: str) -> None:
        file = f"{self.test_set}.hyp"
        folders = [folder for folder in sorted(work.iterdir()) if (folder / file).is_file()]
        if not folders:
            raise UserError(f"{work} has no SYSTEM/{file}; run headgen compare, or put a system's headlines there")
        for folder in folders:
            name = prefix + folder.name
            if name == REFERENCE or (name in self.systems and self.systems[name].folder):
                raise UserError(f"the name {name} is taken; rename {folder} or its work folder")
            headlines = self._headlines(folder / file)
            if name == LEAD:  # It is scored against masked references, like the one that is made here.
                headlines = list(map(data.pipeline.rules.mask, headlines))
            seeds = [seed / file for seed in seed_folders(folder).values()]
            reruns = [self._headlines(path) for path in seeds if path.is_file()]
            self.systems[name] = System(headlines, data, folder, reruns)

    def _headlines(self, path: Path) -> list[str]:
        lines = [line.strip() for line in read_lines(path)]
        if len(lines) != len(self.articles):
            raise UserError(
                f"{path} has {len(lines)} lines but the test set has {len(self.articles)} articles; "
                "give one headline per article, or decode again"
            )
        return lines


def seed_folders(system: Path) -> dict[int, Path]:
    """The folders of a system's further runs, by seed."""
    named = {folder.name.removeprefix(SEED_PREFIX): folder for folder in system.glob(f"{SEED_PREFIX}*/")}
    return dict(sorted((int(seed), folder) for seed, folder in named.items() if seed.isdecimal()))


def _articles(data: DataDirectory) -> list[Article]:
    return [Article(row["id"], row["article"], tuple(row["headline"])) for row in data.records(TEST)]
