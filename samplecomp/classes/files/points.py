"""Files of coordinates, one point per row."""

from samplecomp.classes.families.geometric import require_few_points
from samplecomp.classes.files.cell_labels import read_labels
from samplecomp.classes.files.cells import split_cells
from samplecomp.classes.files.layout import TOTAL_TITLES, counts_up, find_layout
from samplecomp.classes.files.reading import Reading, read_text
from samplecomp.core.labels import Label
from samplecomp.runtime.errors import InputError


def read_points(path: str, reading: Reading) -> tuple[list[list[Label]], list[str] | None]:
    """The coordinates, and the points' names if the first column has them."""
    cells = split_cells(read_text(path, reading), path).without_title()
    require_few_points(len(cells.rows) - 1, 0)
    table = find_layout(cells, reading)
    body, left = table.body, [row[0] for row in table.body.rows]
    if counts_up(left) and len(left) > 1 and len(table.columns) > 2 and not table.row_names and reading.names is None:
        raise InputError(f"{path}: the first column could be data or the rows' names; pass --names or --no-names")
    if table.row_names and (last := table.row_names[-1]).lower() in TOTAL_TITLES:
        raise InputError(f"{body.place(-1)}: {last} looks like a summary of the rows above; delete or rename it")
    meaning = read_labels(body, Reading())
    if words := [cell for cell, label in meaning.items() if isinstance(label, str)]:
        raise InputError(f"{body.place_of(words[0])}: {words[0]!r:.60} is no number; fix it, or --ignore its column")
    return [[meaning[cell] for cell in row] for row in body.rows], table.row_names
