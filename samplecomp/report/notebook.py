"""What Jupyter shows. Nothing here searches, and every table is cut to a screenful."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from samplecomp.classes.dimensions.survey import Info
from samplecomp.classes.graphical import GraphicalClass
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.experiments.bench.analysis import contradictions
from samplecomp.experiments.bench.records import Benchmark
from samplecomp.experiments.search.findings import Findings
from samplecomp.reductions.checks.run import CheckReport
from samplecomp.reductions.comparison import Comparison
from samplecomp.report.bench import bench_tables
from samplecomp.report.comparison import comparison_table
from samplecomp.report.console import plain
from samplecomp.report.explanation import asked_answer, lower_reason, upper_reason, verdict
from samplecomp.report.info import info_heading, info_notes, info_rows
from samplecomp.report.listings import label_cell, scheme_table
from samplecomp.report.phrases import class_summary, counted, perturbation_lines, shortened
from samplecomp.report.search import census_table, conclusion, coverage_table, values_text
from samplecomp.report.tables import Cell, Table

_MOST_ROWS = 24
_MOST_REPORT_ROWS = 100
_MOST_COLUMNS = 32
_MOST_CHARACTERS = 400
_MOST_COUNTEREXAMPLES = 3
_MOST_POINTS_TO_LIST = 8


def to_html(subject: object) -> str:
    # Without these classes a notebook would typeset a name between $ signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{"".join(_parts(subject))}</div>\n'


def _parts(subject: object) -> Iterable[str]:
    match subject:
        case ConceptClass():
            return _class(subject)
        case Scheme():
            return [_line(f"{subject.concepts.name}: size {subject.size}, {subject.kind}", "b"), _scheme(subject)]
        case Result():
            return _result(subject)
        case Info():
            table = Table(["quantity", "value", "witness"], list(info_rows(subject)))
            heading = _line(info_heading(subject, subject["label_values"]), "b")
            return [heading, _table(table), *map(_line, info_notes(subject))]
        case Comparison():
            return [_table(comparison_table(subject))]
        case CheckReport():
            rows = [[each.statement.id, each.statement.claim, each.summary] for each in subject.outcomes]
            outcome = _line("All as expected" if subject.passed else "FAILED", "b")
            return [outcome, _table(Table(["theorem", "claim", "outcome"], rows))]
        case Benchmark():
            faults = (_line(f"CONTRADICTION: {line}", "b") for line in contradictions(subject))
            return [_line(subject.title, "b"), *faults, *map(_table, bench_tables(subject).values())]
        case Findings():
            return _findings(subject)
    raise TypeError(f"{type(subject).__name__} has no notebook view")


def _line(text: str, tag: str = "span") -> str:
    return f"<div><{tag}>{html.escape(plain(shortened(text, _MOST_CHARACTERS)))}</{tag}></div>\n"


def _table(table: Table, n_rows: int | None = None, n_columns: int | None = None) -> str:
    """`n_rows` and `n_columns` are those of the whole, if `table` is only a corner of it."""

    def cut(row: Sequence[Cell]) -> list[Cell]:
        return [shortened(cell, _MOST_CHARACTERS) if isinstance(cell, str) else cell for cell in row[:_MOST_COLUMNS]]

    header, rows = list(map(str, cut(table.header))), list(map(cut, table.rows[:_MOST_REPORT_ROWS]))
    hidden = {"row": (n_rows or len(table.rows)) - len(rows), "column": (n_columns or len(table.header)) - len(header)}
    more = " and ".join(counted(count, f"more {noun}") for noun, count in hidden.items() if count)
    return replace(table, header=header, rows=rows).to_html() + (_line(f"… {more}", "i") if more else "")


def _class(concepts: ConceptClass) -> Iterator[str]:
    if isinstance(concepts, GraphicalClass) and concepts.n_points > _MOST_POINTS_TO_LIST:  # Listing takes a search.
        yield _line(f"{concepts.name}: {counted(concepts.n_points, 'point')}, VC dimension {concepts.known_vc:,}", "b")
        return
    yield _line(class_summary(concepts), "b")
    corner = concepts.table[:_MOST_ROWS, :_MOST_COLUMNS].tolist()
    rows = [[label_cell(concepts.labels[i]) if i >= 0 else UNDEFINED for i in row] for row in corner]
    names = list(map(concepts.point_name, range(len(corner[0]))))
    table = Table(names, rows, right=names)
    if concepts.concept_names:
        named = [[name, *row] for name, row in zip(concepts.concept_names, rows, strict=False)]
        table = replace(table, header=["concept", *names], rows=named)
    yield _table(table, concepts.n_concepts, concepts.n_points + bool(concepts.concept_names))
    yield from map(_line, islice(perturbation_lines(concepts), _MOST_COLUMNS))


def _scheme(scheme: Scheme) -> str:
    if not isinstance(scheme, TableScheme):
        return _line("A closed form; samplecomp.tabulate lists its messages.", "i")
    return _table(replace(scheme_table(scheme, _MOST_ROWS), title=""), len(scheme))


def _result(result: Result) -> Iterator[str]:
    yield _line(f"{shortened(result.concepts.name)}. {verdict(result)}", "b")
    yield _line(f"Lower bound: {lower_reason(result)}.")
    yield _line(f"Upper bound: {upper_reason(result)}.")
    if result.asked is not None:
        yield _line(asked_answer(result), "b")
    if result.scheme is not None:
        yield f"<details><summary>The scheme</summary>\n{_scheme(result.scheme)}</details>\n"


def _findings(findings: Findings) -> Iterator[str]:
    yield _line(f"{findings.claim or 'census'} ({findings.space})", "b")
    yield _line(f"{conclusion(findings)} {findings.scope}")
    for number, found in enumerate(findings.counterexamples[:_MOST_COUNTEREXAMPLES], 1):
        yield _line(f"Counterexample {number} of {len(findings.found)}: {values_text(found)}")
        yield from _class(found.concepts)
    if findings.census:
        yield _table(census_table(findings))
    yield _table(coverage_table(findings))
