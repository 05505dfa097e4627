"""What `headgen score --json` writes and `headgen table` reads. Apart from the scorer, which is slow to import."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from headgen_plugin.errors import UserError

Percentage = Annotated[float, Field(ge=0, le=100)]


class Figures(BaseModel):
    precision: Percentage
    recall: Percentage
    f1: Percentage


class SupportShare(BaseModel):
    """The headlines that their articles support, with a 95% interval."""

    share: Percentage
    low: float
    high: float
    problems: dict[str, int]
    """How many headlines have each kind of problem."""
    signature: str


class ScoreSummary(BaseModel):
    """One system's mean scores on one test set."""

    rouge1: Figures
    rouge2: Figures
    rougeL: Figures
    signature: str
    items: int | None = None
    empty_hypotheses: int | None = None
    support: SupportShare | None = None

    @classmethod
    def read(cls, path: Path) -> "ScoreSummary":
        try:
            return cls.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            problem = "it is not UTF-8"
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
        raise UserError(f"{path} is not a score file ({problem}). Write one with `headgen score HYP REF --json`.")

    def metrics(self) -> dict[str, Figures]:
        """The figures under their printed names."""
        return {"ROUGE-1": self.rouge1, "ROUGE-2": self.rouge2, "ROUGE-L": self.rougeL}

    def as_json(self) -> str:
        return self.model_dump_json(indent=2, exclude=None if self.support else {"support"})

    def as_text(self) -> str:
        lines = [f"{'':7}{'Recall':>11}{'Precision':>11}{'F1':>11}"]
        for name, figures in self.metrics().items():
            lines.append(f"{name}{figures.recall:11.2f}{figures.precision:11.2f}{figures.f1:11.2f}")
        lines.append(f"Items: {self.items}. Empty hypotheses, scored 0: {self.empty_hypotheses}.")
        lines.append(f"Signature: {self.signature}")
        if support := self.support:
            problems = ", ".join(f"{count} {code}" for code, count in support.problems.items()) or "none"
            lines.append(
                f"Supported: {support.share:.2f}% [{support.low:.1f}, {support.high:.1f}]. Problems: {problems}."
            )
            lines.append(f"Signature: {support.signature}")
        return "\n".join(lines)
