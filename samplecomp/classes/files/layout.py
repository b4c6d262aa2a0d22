"""Taking off what is stated, or plain, to be no data: ignored columns, a header, and a column of names."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from samplecomp.classes.files.cell_labels import GAPS, YES_OR_NO, is_word
from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.reading import Reading
from samplecomp.runtime.errors import InputError

ID_TITLES = {"concept", "concepts", "hypothesis", "name", "names", "id", "index", "row", "object", "unnamed: 0"}
ID_TITLES |= {"#", "no.", "nr", "nr."}
TOTAL_TITLES = {"total", "totals", "sum", "count", "grand total", "mean", "average"}
_PLAIN_REPEATS = 5


@dataclass(frozen=True)
class Table:
    body: Cells
    header: list[str] | None
    row_names: list[str] | None
    columns: list[int]
    """Where each column of the body stands in the file."""


def find_layout(cells: Cells, reading: Reading) -> Table:
    header, names = reading.header, reading.names
    cells = _without_repeated_header(cells)
    if header is not False and names is not False and _lacks_corner(cells.rows):
        cells, header, names = replace(cells, rows=[["", *cells.rows[0]], *cells.rows[1:]]), True, True
    _require_rectangle(cells)
    if header is None and (_has_corner(cells.rows) or any(is_word(c) and c in cells.rows[0] for c in reading.ignore)):
        header = True
    columns = reading.kept_columns(len(cells.rows[0]), cells.rows[0] if header else ())
    cells = cells.only(columns)
    if not columns:
        raise InputError(f"{cells.name} has no column besides those in --ignore")
    if names is not False and header is not False and _has_corner(cells.rows):
        header, names = True, True
    elif names and columns[0]:  # The column of names is among the ignored ones.
        names = None
    if header is None:
        named = names or (names is None and _are_names([row[0] for row in cells.rows[1:]], cells.below(1).right_of(1)))
        table = cells.right_of(int(named))
        header = _are_names(table.rows[0], table.below(1)) and not reading.lists(table.rows[0])
    body = cells.below(int(header))
    if not body.rows:
        raise InputError(f"{cells.name} has a header and nothing below it")
    left = [row[0] for row in body.rows]
    if names is None:
        is_index = header and not cells.rows[0][0] and len(columns) > 1
        names = is_index or (_are_names(left, body.right_of(1)) and not reading.lists(left))
    if names and len(columns) == 1:
        raise InputError(f"{cells.name} has a column of names and nothing beside it")
    titles = cells.rows[0][names:] if header else None
    return Table(body.right_of(int(names)), titles, left if names else None, columns[names:])


def _are_names(edge: Sequence[str], rest: Cells) -> bool:
    """Different words that the rest lacks, where it has numbers, yes/no, another form of word, or few words."""
    words = {cell.lower() for cell in edge}
    if not edge or len(set(edge)) < len(edge) or not all(map(is_word, edge)) or words <= YES_OR_NO:
        return False
    counts = Counter(map(str.lower, itertools.chain.from_iterable(rest.rows)))
    used = counts.keys() - GAPS - {"*"}
    if not used or words & used or (words & YES_OR_NO and used & YES_OR_NO):
        return False
    if len(edge) > 1 and set(map(_form, edge)).isdisjoint(map(_form, used)) and len(counts) < counts.total():
        return True
    repeated = {cell for cell in used if counts[cell] >= _PLAIN_REPEATS and len(edge) > 1}
    plain = sum(counts[cell] for cell in used if not is_word(cell) or cell in YES_OR_NO or cell in repeated)
    return 2 * plain >= sum(counts[cell] for cell in used)


def _form(word: str) -> str:
    return "letter" if len(word) == 1 else "numbered" if word[-1].isdigit() else "word"


def _has_corner(rows: list[list[str]]) -> bool:
    """Whether the first cell stands over a column of names: it is a word such as `name`, or empty as in pandas."""
    first, left = rows[0], [row[0] for row in rows[1:]]
    if len(first) < 2 or not left or (first[0] and first[0].lower() not in ID_TITLES):
        return False
    if first[0]:
        return first[0] not in left and len(set(left)) == len(left)
    inner = {cell for row in rows[1:] for cell in row[1:]}
    titles, different = first[1:], len(set(left)) == len(left)
    if len(set(first)) < len(first) or not inner.isdisjoint(cell for cell in left if is_word(cell)):
        return False
    if all(map(is_word, titles)) and inner.isdisjoint(titles):
        return (different or set(left).isdisjoint(titles)) and not {cell.lower() for cell in titles} <= YES_OR_NO
    if all(map(is_word, left)):
        return different and (counts_up(titles) or (len(left) > 1 and not inner.issuperset(titles)))
    numbered = counts_up(titles) + counts_up(left) + (not inner.issuperset(left) and len(titles) > 1)
    return different and all(map(str.isdigit, left)) and numbered > 1


def counts_up(line: Sequence[str]) -> bool:
    return line[0] in ("0", "1") and all(cell == str(i) for i, cell in enumerate(line, int(line[0])))


def _lacks_corner(rows: list[list[str]]) -> bool:
    """R, and pandas with spaces, write a header with no cell above the names."""
    if len(rows) < 2 or len(rows[0]) != len(rows[1]) - 1 or not all(map(is_word, rows[0])):
        return False
    left, inner = {row[0] for row in rows[1:]}, {cell for row in rows[1:] for cell in row[1:]}
    return inner.isdisjoint(rows[0]) and len(left) == len(rows) - 1 and not left <= inner


def _require_rectangle(cells: Cells) -> None:
    width = len(cells.rows[0])
    for i, row in enumerate(cells.rows):
        if len(row) != width:
            raise InputError(
                f"{cells.place(i)} has {len(row)} cells, and {cells.unit} {cells.lines[0]} has {width}"
                + (" (for one set per line, pass --input-format sets)" if len(set(map(len, cells.rows))) > 2 else "")
            )


def _without_repeated_header(cells: Cells) -> Cells:
    """Files that were joined repeat a row of different words that no other row uses."""
    first = cells.rows[0]
    if not all(map(is_word, filter(None, first))) or cells.rows.count(first) in (1, len(cells.rows)):
        return cells
    kept = [i for i, row in enumerate(cells.rows) if not i or row != first]
    if not set(first).isdisjoint(cell for i in kept[1:] for cell in cells.rows[i]):
        return cells
    return replace(cells, rows=[cells.rows[i] for i in kept], lines=[cells.lines[i] for i in kept])
