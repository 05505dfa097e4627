"""What one `headgen write` was asked to do."""

import gc
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from headgen_plugin.desk.bundle.folder import BUILT_IN_NAMES, Bundle, resolve_model
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.output.base_job import STDIN, BaseJob
from headgen_plugin.desk.output.formats import LAYOUTS, FirstJsonLines, Format, Layout
from headgen_plugin.desk.output.slots import SLOT_LAYOUTS, check_keyword
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner

__all__ = ["STDIN", "Job", "WriteJob"]
_FIRST_OPTIONS = 12
"""So many of `Options`' fields are in every stored run."""
_EARLIER_FAST = ("c83e50e49c104a22", "3158afffa833ece3", "024ce4e0821f4a89")
"""The fingerprints that runs of an earlier release's `fast` stored. Those weights are no longer in the package."""
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class WriteJob(BaseJob[Result]):
    """The work of `headgen write`: it loads a `Headliner`, which gives each article a `Result`."""

    inputs: Sequence[Path]
    encoding: str
    columns: Columns
    model: str
    bf16: bool
    batch_size: int
    options: Options
    int8: bool = False
    checker: str = "auto"
    device: str = "cpu"
    whole_results: bool = True
    """False to finish a run whose JSON records so far have only the first release's fields."""
    selects: bool = True
    """False to finish a run that began before its model had a selector."""
    plain: bool = True
    """False to finish a run that began before its model had plain headlines."""
    began_with: str = ""
    """The model's fingerprint, in a run that today's `fast` finishes for an earlier one."""

    activity = "Writing"
    counted = "Warnings"

    def __post_init__(self) -> None:
        if self.options.only_supported and self.checker == "none":
            raise UserError("--only-supported needs a checker; leave out --checker none")
        check_keyword(self.options.keyword, self.options.house.slots_named(self.options.slots))
        super().__post_init__()

    @cached_property
    def _bundle(self) -> str:
        """The model with `auto` settled, once, and under a name that holds in any working directory."""
        model = str(resolve_model(self.model))
        return model if model in BUILT_IN_NAMES else str(Path(model).absolute())

    def description(self) -> dict[str, Any]:
        options, usual = asdict(self.options), asdict(Options())
        options |= {name: None for name in list(usual)[_FIRST_OPTIONS:] if options[name] == usual[name]}
        options["style"] = self.options.style and self.options.house.fingerprint
        bundle = Bundle(self._bundle)
        selecting = bundle.fingerprint if self.plain else bundle.fingerprint_without_plain
        return {
            "model": self.began_with or (selecting if self.selects else bundle.opening_fingerprint),
            "bf16": self.bf16,
            **options,
            "int8": self.int8 or None,
            "checker": None if self.checker == "auto" else self.checker,
            "whole_results": self.whole_results or None,
        }

    def resuming(self, earlier: Mapping[str, Any]) -> Self:
        """This job, set to finish an earlier run. One that began with `fast` keeps it, even if `auto` is now `best`."""
        fast, began_with = Bundle("fast"), earlier.get("model")
        whole_results = bool(earlier.get("whole_results"))
        if began_with in _EARLIER_FAST and self.model in ("auto", "fast"):
            logger.warning("An earlier release's fast began this run. The rest of it is by the new fast.")
            return replace(self, model="fast", whole_results=whole_results, began_with=began_with)
        was_fast = began_with in (fast.fingerprint, fast.fingerprint_without_plain, fast.opening_fingerprint)
        model = "fast" if was_fast and self.model == "auto" else self._bundle
        bundle = Bundle(model)
        selects = began_with != bundle.opening_fingerprint
        plain = selects and began_with != bundle.fingerprint_without_plain
        return replace(self, model=model, whole_results=whole_results, selects=selects, plain=plain)

    def portable(self) -> Self:
        return replace(self, inputs=(), model=self._bundle)

    def layout(self, format: Format, columns: Sequence[str]) -> Layout[Result]:
        if self.options.slots and format in SLOT_LAYOUTS:
            return SLOT_LAYOUTS[format](columns, self.options.candidates, self.options.slots)
        kind = FirstJsonLines if format == "jsonl" and not self.whole_results else LAYOUTS[format]
        return kind(columns, self.options.candidates)

    def codes(self, outcome: Result) -> Iterable[str]:
        results = outcome.slots.values() or [outcome]
        return list(dict.fromkeys(warning.partition(":")[0] for result in results for warning in result.warnings))

    def start(self, threads: int | None) -> Callable[[Sequence[Article], Effort], list[Result]]:
        headliner = self.load(threads)
        return lambda articles, effort: headliner.write_batch(articles, self.options, effort)

    def load(self, threads: int | None = None) -> "Headliner":
        # A mistake in the input shouldn't wait for the engine to be imported.
        from headgen_plugin.desk.bundle.headliner import Headliner

        headliner = Headliner.load(
            self._bundle, bf16=self.bf16, int8=self.int8, checker=self.checker, device=self.device, threads=threads
        )
        if not self.selects:
            headliner.stages.selector = None
        if not self.plain:
            headliner.stages.generator.plain = False
        gc.freeze()  # Otherwise every full collection walks all of the model's tables, and so does the exit.
        return headliner


Job = WriteJob  # Its released name.
