"""One table type, and its writers. In each of them a cell stays text, whatever it holds."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import rich.box
import rich.table
from rich.text import Text

from samplecomp.classes.files.writing import defused
from samplecomp.report.console import console, plain
from samplecomp.report.latex import WIDE_PAGE, Typeset, latex_text, tabulars

Cell = str | int | float | None

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$]")


@dataclass(frozen=True)
class Table:
    """None is an empty cell. Columns of numbers, and those named in `right`, are aligned to the right.

    >>> print(Table(["class", "size"], [["a|b", 2]]).to_markdown(), end="")
    | class | size |
    |---|--:|
    | a\\|b | 2 |
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    right: Sequence[str] = ()

    def print(self) -> None:
        table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for name, right in zip(self.header, self._right_aligned(), strict=True):
            table.add_column(Text(plain(name)), justify="right" if right else "left", overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(_text(cell)) for cell in row))
        screen = console()
        if not screen.is_terminal:  # A pipe has no width to fold rows at.
            screen.width = 10_000
        if self.title:
            screen.print(plain(self.title), style="bold")
        screen.print(table)

    def to_csv(self) -> str:
        """Numbers keep every digit. Text is quoted, so that a spreadsheet with another separator cannot split it."""
        stream = io.StringIO()
        csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(
            [defused(plain(cell)) if isinstance(cell, str) else cell for cell in row]
            for row in (self.header, *self.rows)
        )
        return stream.getvalue()

    def to_markdown(self) -> str:
        head, *body = (f"| {' | '.join(_markdown(cell) for cell in row)} |" for row in (self.header, *self.rows))
        rule = "|" + "".join("--:|" if right else "---|" for right in self._right_aligned())
        return _lines([f"### {_markdown(self.title)}", ""] if self.title else [], [head, rule], body)

    def to_html(self) -> str:
        sides = ["right" if right else "left" for right in self._right_aligned()]

        def line(row: Sequence[Cell], tag: str) -> str:
            cells = zip(sides, map(_html, row), strict=True)
            return (
                "<tr>" + "".join(f'<{tag} style="text-align:{side}">{text}</{tag}>' for side, text in cells) + "</tr>"
            )

        return _lines(
            ['<table class="tex2jax_ignore mathjax_ignore">'],  # A notebook would typeset a name between $ signs.
            [f"<caption>{_html(self.title)}</caption>"] if self.title else [],
            [f"<thead>{line(self.header, 'th')}</thead>", "<tbody>"],
            [line(row, "td") for row in self.rows],
            ["</tbody>", "</table>"],
        )

    _repr_html_ = to_html

    def to_latex(self, *, fold_columns: bool = False, page: int = WIDE_PAGE) -> str:
        """A `tabular` for each pageful, which needs no package. The title is a comment above them.

        With `fold_columns` a wide table is cut too, and its first column repeated.
        """
        header, *rows = (
            [cell if isinstance(cell, Typeset) else _text(cell) for cell in row] for row in (self.header, *self.rows)
        )
        sides = "".join("r" if right else "l" for right in self._right_aligned())
        comment = f"% {latex_text(self.title)}\n" if self.title else ""
        return comment + tabulars(header, rows, sides, page, fold_columns=fold_columns)

    def _right_aligned(self) -> list[bool]:
        return [
            name in self.right or not any(isinstance(row[column], str) for row in self.rows)
            for column, name in enumerate(self.header)
        ]


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
    return "" if cell is None else plain(cell)


def _markdown(cell: Cell) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _text(cell))


def _html(cell: Cell) -> str:
    return html.escape(_text(cell))


def _lines(*groups: Iterable[str]) -> str:
    return "".join(f"{line}\n" for group in groups for line in group)
