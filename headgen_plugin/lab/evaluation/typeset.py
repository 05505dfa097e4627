"""A table of text, as Markdown or LaTeX. Whatever a cell holds stays text in both."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # At the start of a row, \\ would read these two as its options.
    "*": "{*}",
    "Δ": r"$\Delta$",
}
# A lone * or an _ within a word marks nothing, and stays readable in a terminal.
_MARKDOWN = re.compile(r"[\\|`&]|<(?!\d)|\](?=[(\[])|\*(?=\S)|(?<![^\W_])_")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    """How many columns hold names. The others hold figures."""
    best: Collection[tuple[int, int]] = ()
    """The row and column of each cell that a page sets in bold."""

    def markdown(self) -> str:
        cells = [[markdown_text(cell) for cell in row] for row in (self.columns, *self.rows)]
        return "\n".join(
            [f"### {markdown_text(self.title)}", "", *aligned(cells, self.labels), "", markdown_text(self.note)]
        )

    def latex(self) -> str:
        header, *body = (" & ".join(map(_latex, row)) + r" \\" for row in (self.columns, *self.rows))
        return "\n".join(
            [
                r"\begin{table}",
                r"\centering\small",
                rf"\caption{{{_latex(self.title)}. {_latex(self.note)}}}",
                rf"\begin{{tabular}}{{{('l' * self.labels).ljust(len(self.columns), 'r')}}}",
                *(r"\hline", header, r"\hline", *body, r"\hline"),
                r"\end{tabular}",
                r"\end{table}",
            ]
        )


def aligned(rows: Sequence[Sequence[str]], labels: int = 1) -> list[str]:
    """Markdown lines, padded so that they also read well in a terminal."""
    widths = [max(2, *map(len, column)) for column in zip(*rows, strict=True)]
    header, *body = (
        [*map(str.ljust, row[:labels], widths), *map(str.rjust, row[labels:], widths[labels:])] for row in rows
    )
    rule = [("-" if index < labels else ":").rjust(width, "-") for index, width in enumerate(widths)]
    return [f"| {' | '.join(cells)} |" for cells in (header, rule, *body)]


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
