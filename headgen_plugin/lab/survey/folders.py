"""Reading the articles and headlines that a survey is drawn from, with a data directory or without."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from headgen_plugin.desk.corpus.columns import COMMON, Columns
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.inputs.pipeline import language_of_files
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.lead import lead_headline
from headgen_plugin.lab.evaluation.workdir import LEAD, REFERENCE, TEST, Results
from headgen_plugin.lab.prepare.directory import MANIFEST


def prepared_results(works: Sequence[Path], test_set: str = TEST) -> Results:
    """Work folders, each with its data directory."""
    for work in works:
        _check_folder(work)
        if not ((data := work / ("data" if test_set == TEST else test_set)) / MANIFEST).is_file():
            raise UserError(
                f"{work} has no data directory {data.name} from headgen prepare; "
                f"give the articles that {test_set}.hyp was written for with --corpus FILE"
            )
    return Results(works, test_set)


class CorpusResults:
    """A test corpus, and the systems' headlines for it.

    A system is a folder with a `TEST_SET.hyp`: one of `folders`, or else a subfolder, which is named as in `Results`.
    """

    def __init__(
        self,
        folders: Sequence[Path],
        corpus: Sequence[Path],
        test_set: str = TEST,
        *,
        encoding: str = "utf-8",
        columns: Columns = COMMON,
        language: str | None = None,
    ) -> None:
        self.files = _headline_files(folders, f"{test_set}.hyp")
        self.name, self.encoding = ", ".join(map(str, corpus)), encoding
        self.language = language_of_files(corpus, language)
        # References are cleaned as `prepare` does it, so that a later report knows them for the same.
        self.articles = [
            replace(article, headlines=tuple(filter(None, map(clean_line, article.headlines))), fields={})
            for article in read_articles(corpus, encoding=encoding, columns=columns)
        ]

    def headlines(self, system: str) -> list[str]:
        """One for each article."""
        if system in self.files:
            return self._read(self.files[system])
        if system == LEAD:
            return [lead_headline(article, language=self.language) for article in self.articles]
        raise UserError(f"there is no system {system}; choose from {', '.join(dict.fromkeys([LEAD, *self.files]))}")

    def _read(self, path: Path) -> list[str]:
        lines = [line.strip() for line in read_lines(path, self.encoding)]
        # Editors leave blank lines at the end. Past the last article they can't be headlines.
        while len(lines) > len(self.articles) and not lines[-1]:
            lines.pop()
        if len(lines) != len(self.articles):
            raise UserError(
                f"{path} has {len(lines)} lines but {self.name} has {len(self.articles)} articles; "
                "give one headline per article, in the same order"
            )
        return lines


def _headline_files(folders: Sequence[Path], file: str) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for place, folder in enumerate(folders):
        _check_folder(folder)
        if (folder / file).is_file():
            found = {folder.resolve().name: folder / file}
        else:
            prefix = f"{folder.resolve().name}/" if place else ""
            found = {prefix + part.name: part / file for part in sorted(folder.iterdir()) if (part / file).is_file()}
        if not found:
            raise UserError(f"{folder} has no {file} and no SYSTEM/{file}; put a system's headlines there, one a line")
        for name, path in found.items():
            if name == REFERENCE or name in files:
                raise UserError(f"the name {name} is taken; rename {path.parent}")
            files[name] = path
    return files


def _check_folder(path: Path) -> None:
    if not path.is_dir():
        raise UserError(f"{path} isn't a folder; give the folders with the headlines, and any corpus with --corpus")
