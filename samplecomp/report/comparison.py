"""The report of `reduce`, on the terminal and as a table."""

from collections.abc import Iterator

from samplecomp.reductions.comparison import Comparison, Optimum, ReductionRow
from samplecomp.report.console import print_lines
from samplecomp.report.phrases import aligned, span
from samplecomp.report.result import class_heading
from samplecomp.report.tables import Table

_TERMINAL_HEADS = {
    "theorem": ("", "theorem"),
    "dimension": ("", "dimension"),
    "binary points": ("binary", "points"),
    "binary kind": ("binary", "kind"),
    "binary size": ("least", "size"),
    "derived": ("derived", "points+bits"),
    "bound": ("bound", "points+bits"),
    "verified": ("", "verified"),
}
_TABLE_COLUMNS = ("theorem", "dimension", "binary kind", "binary size", "points + bits", "bound")


def print_comparison(report: Comparison) -> None:
    cells = list(map(reduction_cells, report.rows))
    heads = list(zip(*_TERMINAL_HEADS.values(), strict=True))
    lines = aligned([*heads, *([row[column] for column in _TERMINAL_HEADS] for row in cells)])
    print_lines(class_heading(report.concepts))
    print_lines(f"Reductions: {report.goal}", "", *lines[: len(heads)], style="bold")
    print_lines(*lines[len(heads) :])
    if report.own_optima or any(_notes(report)):
        print_lines("")
    for optimum in report.own_optima:
        print_lines(f"Least size of the class itself, {optimum.kind}: {optimum_text(optimum)}")
    for note in _notes(report):
        print_lines(note, style="dim")


def comparison_table(report: Comparison) -> Table:
    """The rows of `reduce`, and under them the class's own least sizes."""
    cells = list(map(reduction_cells, report.rows))
    for optimum in report.own_optima:
        name = "least, with bits" if optimum.kind.count_bits else "least, no bits"
        name += " and repeats" if optimum.kind.repeats else ""
        cells.append({"theorem": name, "points + bits": optimum_text(optimum)})
    title = " ".join([f"Reductions of {report.concepts.name}: {report.goal}.", *_own_question(report), *_notes(report)])
    return Table(_TABLE_COLUMNS, [list(map(row.get, _TABLE_COLUMNS)) for row in cells], title, _TABLE_COLUMNS[3:])


def _own_question(report: Comparison) -> Iterator[str]:
    """The table's short row names leave out what narrows the question."""
    if report.direct is not None and (report.direct.kind.weighs_errors or report.direct.kind.max_sample):
        yield f"The least sizes are for schemes that are {report.direct.kind}."


def optimum_text(optimum: Optimum) -> str:
    return least_size_text(optimum.lower, optimum.upper, optimum.certified)


def least_size_text(lower: int | None, upper: int | None, certified: bool) -> str:
    return span(lower, upper) + ("" if certified else ", not certified")


def reduction_cells(row: ReductionRow) -> dict[str, str]:
    kind = f"majority {row.votes}" if row.binary_kind == "majority" else row.binary_kind
    derived = f"{row.derived_points} + {row.derived_bits}"
    return {
        "theorem": row.theorem,
        "dimension": f"{row.dimension_name.replace('vc', 'VC')} {'?' if row.dimension is None else row.dimension}",
        "binary points": str(row.binary_points),
        "binary kind": "multiclass" if row.theorem == "R4.8" else kind,
        "binary size": least_size_text(row.binary_lower, row.binary_upper, row.binary_certified),
        "derived": derived if row.verified else "?",
        "points + bits": derived if row.verified else "not verified",
        "bound": f"{row.bound_points} + {row.bound_bits}",
        "verified": "yes" if row.verified else "no",
    }


def _notes(report: Comparison) -> Iterator[str]:
    if report.goal.power is not None and report.goal.power.denominator == 1 and not report.own_optima:
        yield "With --max-sample M, the class's own least size under this loss is shown too."
    if report.direct is not None and report.direct.kind.weighs_errors:
        yield "The rows serve more samples than the class's own least size does, or may predict other values."
    if any(row.binary_lower < row.binary_upper for row in report.rows):
        yield "Where the least binary size is an interval, the row uses the best scheme found."
    if not all(row.verified for row in report.rows):
        yield "An unverified row was too large to check in time, so only its theorem's bound is known."
