"""What the reductions cost as the labels, the accuracy and the perturbation sets grow, as Markdown tables.

Run `python benchmarks/reductions.py [SECONDS]`. Each line is one run of `reduce`, by default of at most 30 seconds.
"""

import sys
from typing import NamedTuple

import samplecomp
from samplecomp.report.comparison import optimum_text, reduction_cells
from samplecomp.report.tables import Cell, Table

DEFAULT_SECONDS = 30


class Series(NamedTuple):
    """`{}` in the class or in epsilon stands for each of the values."""

    parameter: str
    values: tuple[int | str, ...]
    spec: str
    theorems: tuple[str, ...]
    epsilon: str | None = None


SERIES = [
    Series("L", (3, 4, 6, 8, 12), "random:20,4,labels={}", ("R3.2", "R3.5", "R3.7")),
    Series("epsilon", ("1/4", "1/8", "1/16", "1/32"), "random-real:14,3,grid=32", ("R4.2", "R4.4", "R4.5"), "{}"),
    Series("R", (0, 1, 2, 3, 4), "robust(intervals:14,2, line:{})", ("R5.3", "R5.4")),
]


def table_of(series: Series, seconds: float) -> Table:
    lines: list[list[Cell]] = []
    for value in series.values:
        concepts, epsilon = samplecomp.load(series.spec.format(value)), series.epsilon and series.epsilon.format(value)
        report = samplecomp.reduce(concepts, epsilon, time_limit=seconds, theorems=series.theorems)
        rows = list(map(reduction_cells, report.rows))
        sizes = [f"{row['binary size']} → {row['points + bits']}" for row in rows]
        own = optimum_text(report.own_optima[0])
        lines.append([value, rows[0]["dimension"], rows[0]["binary points"], own, *sizes])
    routes = [f"{row.theorem}, {row.binary_kind}" for row in report.rows]
    return Table([series.parameter, "dimension", "binary points", "own size", *routes], lines)


if __name__ == "__main__":
    for each in SERIES:
        table = table_of(each, float(sys.argv[1]) if sys.argv[1:] else DEFAULT_SECONDS)
        print(f"`{each.spec.format(each.parameter)}`", table.to_markdown(), sep="\n\n", flush=True)
