"""The rule that a table's columns share its labels.

A column or a row with labels of its own may hold ids, totals, remarks or a header. Then the table is refused,
unless chance explains those labels, as it does in a small multiclass table and in one of real numbers.
"""

import itertools
import math
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from samplecomp.classes.files.cell_labels import YES_OR_NO, essence
from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.layout import ID_TITLES, TOTAL_TITLES, Table, counts_up
from samplecomp.classes.files.reading import ALL_LABELS, Reading
from samplecomp.core.labels import UNDEFINED, Label, label_order
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError

Value = float | str
"""What a cell says, however it is spelt or rounded."""
_ASIDE_TITLES = TOTAL_TITLES | ID_TITLES | {"no", "remark", "remarks", "note", "notes", "comment", "comments"}
_LEAST_CHANCE = 0.003
_MOST_JUDGED = 20
_LARGEST = 10**300


def require_shared_labels(table: Table, meaning: dict[str, Label], reading: Reading) -> None:
    """Refuse the table if a part of it stands out, and name the options that settle it."""
    value = {cell: _value(label) for cell, label in meaning.items() if label != UNDEFINED}
    doubts = _Usage(table, value, reading).doubts()[:3]
    if doubts := [*doubts, *itertools.islice(_slips(table.body, meaning, value), 1)]:
        listed = ",".join(map(str, sorted({meaning[cell] for cell in value}, key=label_order)))
        labels = listed if re.fullmatch(r"[\w/,]{1,40}", listed) else ALL_LABELS
        raise InputError(f"{'; '.join(doubts)}; or pass --labels {labels} to take the table as it stands")


def _value(label: Label) -> Value:
    if isinstance(label, str):  # `a` and `A` are often two labels.
        return essence(label) if len(label) > 1 or label.lower() in YES_OR_NO else label
    return round(float(min(max(label, -_LARGEST), _LARGEST)), 13)


def _kind(label: Value) -> str:
    return "number" if isinstance(label, float) else "yes or no" if label in YES_OR_NO else "word"


class _Usage:
    """Where a table uses each label. A line is a row or a column, and its own labels are those that the rest lacks."""

    def __init__(self, table: Table, value: dict[str, Value], reading: Reading) -> None:
        self.table, self.value, self.reading = table, value, reading
        self.rows, self.columns = table.body.rows, list(zip(*table.body.rows, strict=True))
        self.counts = self._tally(list(itertools.chain.from_iterable(self.rows)))
        self.spread = Counter(label for column in self.columns for label in self._tally(column))
        """The number of columns that use each label."""
        self.kinds = Counter[str]()
        for label, count in self.counts.items():
            self.kinds[_kind(label)] += count
        self.singles = sum(count == 1 for count in self.counts.values())
        numbers = {cell: said for cell, said in value.items() if isinstance(said, float)}
        self.fractions = {number for number in numbers.values() if not number.is_integer()}
        self.matrix = np.array([[numbers.get(cell, 0.0) for cell in row] for row in self.rows])

    def _tally(self, line: Sequence[str]) -> Counter[Value]:
        return Counter(said for said in map(self.value.get, line) if said is not None)

    def _own(self, line: Sequence[str]) -> set[Value]:
        return {label for label, count in self._tally(line).items() if count == self.counts[label]}

    def doubts(self) -> list[str]:
        """The lines that could be no data. A row of totals gives each column a label of its own, and is named alone."""
        found = [*self._first_row(), *self._odd_rows(), *itertools.islice(self._odd_columns(), _MOST_JUDGED)]
        owned = [self._own(line) for line, _ in found]
        kept = [
            (len(own), doubt)
            for (line, doubt), own in zip(found, owned, strict=True)
            if self._is_other_kind(line) or not any(own and own < other for other in owned)
        ]
        return [doubt for _, doubt in sorted(kept, key=lambda pair: -pair[0])]

    def _first_row(self) -> Iterator[tuple[Sequence[str], str]]:
        first, below = self.rows[0], self.rows[1:]
        if self.table.header or self.reading.header is False:
            return
        could_be_names = len(set(first)) == len(first) or all(map(str.isalpha, first))
        is_alone = not below and len(self._own(first)) == self.kinds["word"] == len(first) > 2
        over_truth_values = first == ["0", "1"] and {"true", "false"} & {cell.lower() for row in below for cell in row}
        is_shape = first == [str(len(below)), str(len(first))]
        if (
            (could_be_names and self._stands_out(first))
            or (len(first) > 2 and first not in below and _counts_off(first, self.rows))
            or any([is_alone, over_truth_values, is_shape, self._is_odd_row(first)])
        ):
            place = self.table.body.place(0)
            yield first, f"{place} ({' '.join(first):.40}) could be a header: pass --header or --no-header"

    def _odd_rows(self) -> Iterator[tuple[Sequence[str], str]]:
        rare = {cell for cell, said in self.value.items() if self.counts[said] <= len(self.columns)}
        owners = [i for i, row in enumerate(self.rows) if not rare.isdisjoint(row)] if len(self.columns) > 1 else []
        is_sum = _is_sum(self.matrix.T) & (len(self.counts) > 2)
        last = len(self.rows) - 1
        for i in sorted({*_some(owners), *np.flatnonzero(is_sum)[:1].tolist(), last}):
            row, name = self.rows[i], self.table.row_names[i] if self.table.row_names else ""
            is_total = is_sum[i] and len(row) > 1 and self._own(row) and (i == last or len(self.rows) > 3)
            if name.lower() in TOTAL_TITLES or is_total or (self._is_odd_row(row) and (i or self.table.header)):
                yield row, f"{self.table.body.place(i)}: {name or 'this row'} could be totals or remarks: delete it"

    def _is_odd_row(self, row: Sequence[str]) -> bool:
        """A constant concept may well have a label of its own, so one is not enough."""
        own = self._own(row)
        if len(own) > 1 and (self._has_many_own(row) or (own == self.fractions and len(self.rows) > 3)):
            return True
        return bool(own) and self._is_other_kind(row)

    def _odd_columns(self) -> Iterator[tuple[Sequence[str], str]]:
        table = self.table
        vouched = self._own(self.rows[0]) if self.reading.header is False and len(self.rows) > 1 else set()
        owners = [x for x, column in enumerate(self.columns) if self._own(column) - vouched]
        judged = _some(owners)
        is_sum, is_owner = _is_sum(self.matrix), set(owners)
        multiclass = len(self.counts) > 2
        for x, column in enumerate(self.columns if len(self.columns) > 1 else ()):
            title, is_first = table.header[x] if table.header else "", table.columns[x] == 0
            if is_first and self.reading.names is False:
                continue
            different = len(set(column)) == len(column) > 1
            is_telling_sum = is_sum[x] and multiclass and len(column) > (1 if x in is_owner else 3)
            if (
                (x in judged and self._stands_out(column))
                or ((x in is_owner or len(column) > 3) and self._is_other_kind(column))
                or (title.lower() in _ASIDE_TITLES and (x in is_owner or is_sum[x] or different))
                or (title and not any(column))
                or (is_telling_sum and (x in is_owner or len(self.columns) > 2))
                or any(len(part) > 3 and _counts_off(part, self.columns) for part in (column, column[1:]))
            ):
                name, shown = shlex.quote(title[:60] or str(table.columns[x])), " ".join(column[:5])
                options = f"--ignore {name}" + ", or else --names or --no-names" * is_first
                doubt = f"column {name} ({shown:.40}) could be ids, totals or remarks: pass {options}"
                yield column, f"{table.body.name}: {doubt}"

    def _is_other_kind(self, line: Sequence[str]) -> bool:
        """Whether the line has one kind of label, such as words, and the rest mostly another."""
        if len(self.kinds) < 2 or len(kinds := set(map(_kind, tally := self._tally(line)))) != 1:
            return False
        same = self.kinds[kinds.pop()]
        return same - tally.total() < self.kinds.total() - same >= tally.total()

    def _has_many_own(self, line: Sequence[str]) -> bool:
        """Whether chance fails to explain so many. Labels seen once elsewhere tell how often a cell has a new one."""
        own, cells = self._own(line), self._tally(line).total()
        singles = self.singles - sum(self.counts[label] == 1 for label in own)
        new = (singles + 1) / (self.counts.total() - cells + 1)
        return _log_choices(cells, len(own)) + len(own) * math.log(new) < math.log(_LEAST_CHANCE / _MOST_JUDGED)

    def _stands_out(self, cells: Sequence[str]) -> bool:
        """Whether the line's own labels are more than chance. With two labels, there is no table over fewer."""
        line, own = self._tally(cells), self._own(cells)
        rest = self.counts - line
        if not own or not rest or len(self.counts) < 3:
            return False
        shared = sum(self.spread[label] > 1 for label in rest)
        repeats = rest.total() >= 2 * len(rest) and (2 * shared > len(rest) or len(rest) < 3)
        few = repeats or rest.keys() <= {0, 1} or rest.keys() <= {-1, 1}
        if few and _chance_of_missing(len(own), len(rest), rest.total()) < _LEAST_CHANCE:
            return True
        if len(own) == len(line) > 1 and self._has_many_own(cells):
            return True
        different = len(line) == line.total() > 1
        numbers, others = ([label for label in labels if isinstance(label, float)] for labels in (line, rest))
        if len(numbers) == len(line) and others:
            return _numbers_stand_out(numbers, sorted(others), different, few)
        if len(numbers) == len(line) or rest.keys() <= YES_OR_NO or (different and 2 * len(own) > len(line) > 2):
            return True
        are_letters = all(len(str(label)) == 1 for label in self.counts)
        return len(own) == len(line) and (shared > 0 or len(rest) < 3) and not are_letters


def _numbers_stand_out(line: list[float], rest: list[float], different: bool, few: bool) -> bool:
    """Whether a line's numbers are serial, or lie off the scale of the rest, which is sorted."""
    low, high, span, whole = min(line), max(line), rest[-1] - rest[0], all(map(float.is_integer, line))
    if whole and different and high - low == len(line) - 1:
        rising, long = line == sorted(line), len(line) > 2
        if (rising and long) or (low in (0, 1) and (long or few or len(rest) > (2 if rising else 5))):
            return True
    if few:
        step = max(span / (len(rest) - 1), 0.5) if span else 1
        beyond = max(high - rest[-1], rest[0] - low) > (1.01 if different else 3) * step
        return beyond or (different and len(line) > 2 and (set(line).isdisjoint(rest) or len(rest) < 3))
    top = rest[-1] + max(2, span) / 2 if all(map(float.is_integer, rest)) else max(rest[-1], 1)
    return whole and (high > top if different else low > 10 * top)


def _some(lines: list[int]) -> set[int]:
    """The first and the last few. Judging each line would take quadratic time."""
    return {*lines[:_MOST_JUDGED], *lines[-_MOST_JUDGED:]}


def _log_choices(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _chance_of_missing(missing: int, found: int, cells: int) -> float:
    """At most this often do so many cells, drawn evenly from all the labels, miss so many of them."""
    return math.exp(min(0, _log_choices(missing + found, missing) + cells * math.log(found / (missing + found))))


def _counts_off(line: Sequence[str], lines: Sequence[Sequence[str]]) -> bool:
    """Whether the line counts up from 0 or 1, unless most lines hold the same numbers, as permutations do."""
    some = lines[:_MOST_JUDGED]
    return counts_up(line) and 2 * sum(set(other) == set(line) for other in some) <= len(some)


def _is_sum(matrix: Array) -> Array:
    """For each column, whether it is the sum of the others."""
    error = np.abs(2 * matrix - matrix.sum(axis=1, keepdims=True))
    is_sum: Array = (error <= 1e-9 * np.abs(matrix).max()).all(axis=0) & matrix.any()
    return is_sum


def _slips(body: Cells, meaning: dict[str, Label], value: dict[str, Value]) -> Iterator[str]:
    """Labels that differ only by spelling or rounding, and words among numbers, except a shared one like `abstain`."""
    first_of: dict[Value, str] = {}
    for cell, said in value.items():
        if meaning[other := first_of.setdefault(said, cell)] != meaning[cell]:
            yield f"{body.place_of(cell)}: the labels {other!r:.40} and {cell!r:.40} are almost alike: pick one"
    words = [cell for cell, said in value.items() if isinstance(said, str)]
    if 0 < len(words) < len(value):
        spread = Counter(cell for cells in zip(*body.rows, strict=True) for cell in set(cells))
        for word in words:
            if spread[word] < 2 or len(word) < 2 or not word.replace(" ", "").isalpha() or word.lower() == "inf":
                yield f"{body.place_of(word)}: {word!r:.40} is a word among numbers"
