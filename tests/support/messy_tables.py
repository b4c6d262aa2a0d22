"""Random tables as people keep them: the clean rows, and the same with something added that is no data."""

import json
from dataclasses import dataclass, field

import openpyxl
import pandas

from samplecomp import ConceptClass

TWO_WAY = ["0 1", "-1 1", "-1 +1", "n y", "no yes", "cat dog", "False True"]
MANY_WAY = ["0 1 2", "1 2 3", "-1 0 1", "0 1 2 3", "1 2 3 4 5", "blue green red", "a b c d", "0 0.25 0.5 0.75 1"]
TITLES = ["ant", "bee", "cow", "doe", "elk", "fox", "gnu", "hen", "ibis", "jay", "kiwi", "lynx"]
FAMILIES = ["binary", "partial", "multiclass", "real"]
ADDITIONS = ["id", "totals", "totals row", "remarks", "header", "shape", "mark"]
CONTAINERS = ["csv", "tsv", "txt", "xlsx", "json", "frame"]


@dataclass
class Messy:
    rows: list
    header: list | None = None
    clean: list = field(default_factory=list)
    options: dict = field(default_factory=dict)
    advice: str = ""
    """What a refusal must say."""


def clean_table(choose, family):
    width, height = choose.choice([2, 3, 4, choose.randint(2, 12)]), choose.choice([6, 12, 40])
    labels = choose.choice(MANY_WAY if family == "multiclass" else TWO_WAY).split() + ["*"] * (family == "partial")
    if family == "real":
        scale = choose.choice([1, 1, 10])
        labels = [f"{scale * i / 100:g}" for i in range(choose.choice([0, -100]), 101)]
    rows = [choose.choices(labels, k=width) for _ in range(choose.randint(2, height))]
    header = choose.choice([None, None, [f"x{x}" for x in range(width)], TITLES[:width]])
    return Messy(rows, header, ConceptClass.from_rows(rows).rows())


def total(cells):
    """The sum of numbers, or else how many cells say yes."""
    try:
        return f"{round(sum(float(cell) for cell in cells if cell != '*'), 6):g}"
    except ValueError:
        return str(sum(cell in ("y", "yes", "True", "cat", "red", "a") for cell in cells))


def add_column(choose, table, titles, cells):
    x = choose.choice([0, len(table.rows[0])])
    table.rows = [[*row[:x], cell, *row[x:]] for row, cell in zip(table.rows, cells, strict=True)]
    if table.header:
        table.header.insert(x, choose.choice(titles))
    table.options, table.advice = {"ignore": x}, f"--ignore {table.header[x] if table.header else x}"


def add(choose, table, addition):
    height, width = len(table.rows), len(table.rows[0])
    if addition == "id":
        start = choose.choice([0, 1])
        add_column(choose, table, ["id", "No", "case"], [str(start + i) for i in range(height)])
    elif addition == "totals":
        add_column(choose, table, ["Total", "score"], [total(row) for row in table.rows])
    elif addition == "remarks":
        remarks = choose.choice([["ok"], ["ok", "check"], ["", "", "check"], ["new", "old", "odd", "why", "fine"]])
        cells = [remarks[-1], *choose.choices(remarks, k=height - 1)]
        add_column(choose, table, ["Remarks", "source"], choose.sample(cells, height))
    elif addition == "totals row":
        table.rows.append([total(column) for column in zip(*table.rows, strict=True)])
        table.advice = "delete"
    elif addition == "mark":
        mark, row = choose.choice(["?", "NA", "N/A", ""]), choose.choice(table.rows)
        row[choose.randrange(width)] = "*"
        table.clean = ConceptClass.from_rows(table.rows).rows()
        table.rows = [[mark if cell == "*" else cell for cell in row] for row in table.rows]
        table.options, table.advice = {"missing": "*"}, "--missing"
    else:
        shuffled = choose.sample(range(1, width + 1), width)
        first = choose.choice([range(width), range(1, width + 1), shuffled, range(2001, 2001 + width)])
        table.rows.insert(0, list(map(str, [height, width] if addition == "shape" else first)))
        table.header, table.options, table.advice = None, {"header": True}, "--header"
        if addition == "shape" and width > 2:
            table.options, table.advice = {}, "line 1"
    return table


def typed(cell):
    try:
        return json.loads(cell.lstrip("+"))
    except ValueError:
        return {"True": True, "False": False, "": None}.get(cell, cell)


def stored(table, container, folder):
    """What `load` gets: a file or a DataFrame."""
    rows, path = [table.header] * bool(table.header) + table.rows, folder / f"table.{container}"
    if container == "frame":
        return pandas.DataFrame([list(map(typed, row)) for row in table.rows], columns=table.header)
    if container == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(list(map(typed, row)))
        book.save(path)
    elif container == "json":
        path.write_text(json.dumps([list(map(typed, row)) for row in rows]))
    else:
        path.write_text("".join({"csv": ",", "tsv": "\t", "txt": " "}[container].join(row) + "\n" for row in rows))
    return path
