"""The rule that a table's columns share its labels.

A column or a first row with labels of its own may hold ids, totals, remarks or a header. Then the table is refused,
unless chance explains those labels, as it does in a small multiclass table and in one of real numbers.
"""

import itertools
import math
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from samplecomp.classes.files.cell_labels import YES_OR_NO, essence
from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.layout import ID_TITLES, TOTAL_TITLES, Table, counts_up
from samplecomp.classes.files.reading import ALL_LABELS, Reading
from samplecomp.core.labels import UNDEFINED, Label, label_order
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError

Value = float | str
"""What a cell says, however it is spelt."""
_LEAST_CHANCE = 0.003
_MOST_JUDGED = 20
_MOST_LISTED = 12
_LARGEST = 10**300


def require_shared_labels(table: Table, meaning: dict[str, Label], reading: Reading) -> None:
    """Refuse the table if a part of it stands out, and name the options that settle it."""
    value = {cell: _value(label) for cell, label in meaning.items() if label != UNDEFINED}
    usage = _Usage(table, value, reading)
    doubts = list(_alike(table.body, meaning)) or [*usage.first_row(), *usage.columns(), *usage.last_row()]
    if doubts := [*doubts[:3], *_stray_word(table.body, value)]:
        labels = sorted({meaning[cell] for cell in value}, key=label_order)
        listed = ",".join(map(str, labels))
        if len(labels) > _MOST_LISTED or not re.fullmatch(r"[\w/,]{1,100}", listed):
            listed = ALL_LABELS
        raise InputError(f"{'; '.join(doubts)}; or pass --labels {listed} to take the table as it stands")


def _value(label: Label) -> Value:
    if isinstance(label, str):
        return essence(label) if len(label) > 1 else label  # `a` and `A` are often two labels.
    return float(min(max(label, -_LARGEST), _LARGEST))


class _Usage:
    """Where a table uses each label. Each method yields what could be no data."""

    def __init__(self, table: Table, value: dict[str, Value], reading: Reading) -> None:
        self.table, self.body, self.value, self.reading = table, table.body, value, reading
        self.cell_columns = list(zip(*table.body.rows, strict=True))
        self.tallies = [self._tally(cells) for cells in self.cell_columns]
        self.counts = Counter[Value]()
        for tally in self.tallies:
            self.counts.update(tally)
        self.spread = Counter(label for tally in self.tallies for label in tally)
        """The number of columns that use each label."""
        numbers = defaultdict(float, {cell: said for cell, said in value.items() if isinstance(said, float)})
        cells = itertools.chain.from_iterable(table.body.rows)
        self.matrix = np.fromiter(map(numbers.__getitem__, cells), float).reshape(len(table.body.rows), -1)

    def _tally(self, cells: Sequence[str]) -> Counter[Value]:
        return Counter(said for said in map(self.value.get, cells) if said is not None)

    def _own(self, line: Counter[Value]) -> set[Value]:
        """The labels that no other line has. With two labels in all, there is no table over fewer."""
        return {label for label, count in line.items() if count == self.counts[label] and len(self.counts) > 2}

    def first_row(self) -> Iterator[str]:
        first, below = self.body.rows[0], self.body.rows[1:]
        if self.table.header or self.reading.header is False:
            return
        line = self._tally(first)
        own = self._own(line)
        could_be_names = len(line) == line.total() or (len(own) == len(line) > 1 and not _numeric(own))
        is_shape = bool(own) and first == [str(len(below)), str(len(first))]
        is_alone = not below and len(own) == len(first) and not any(isinstance(label, float) for label in own)
        over_truth_values = first == ["0", "1"] and bool(below) and all(cell.isalpha() for row in below for cell in row)
        if (
            (could_be_names and self._stands_out(line, own))
            or is_shape
            or is_alone
            or over_truth_values
            or _counts_off(self.body.rows, 0)
        ):
            yield f"{self.body.place(0)} ({' '.join(first):.40}) could be a header: pass --header or --no-header"

    def columns(self) -> Iterator[str]:
        table, vouched = self.table, set[Value]()
        if self.reading.header is False and len(self.body.rows) > 1:  # The user says that its labels are labels.
            vouched = self._own(self._tally(self.body.rows[0]))
        owned = [self._own(tally) - vouched for tally in self.tallies]
        owners = [x for x, own in enumerate(owned) if own]
        judged = {*owners[:_MOST_JUDGED], *owners[-_MOST_JUDGED:]}  # Judging each would take quadratic time.
        is_total = _is_total(self.matrix)
        sums_are_telling = len(self.body.rows) > 3 and len(self.tallies) > 2 and len(self.counts) > 2
        for x, cells in enumerate(self.cell_columns if len(self.cell_columns) > 1 else ()):
            title = table.header[x] if table.header else ""
            is_first = table.columns[x] == 0
            if is_first and self.reading.names is False:
                continue
            if (
                (x in judged and self._stands_out(self.tallies[x], owned[x]))
                or (title.lower() in TOTAL_TITLES and (owned[x] or is_total[x]))
                or (is_total[x] and ((owned[x] and len(cells) > 1) or sums_are_telling))
                or (title.lower() in ID_TITLES and len(self.tallies[x]) == len(cells) > 1)
                or (title and set(cells) == {""})
                or _counts_off(self.cell_columns, x)
            ):
                column, shown = shlex.quote(title[:60] or str(table.columns[x])), " ".join(cells[:5])
                options = f"--ignore {column}" + ", or else --names or --no-names" * is_first
                yield f"{self.body.name}: column {column} ({shown:.40}) could be ids, totals or remarks: pass {options}"

    def last_row(self) -> Iterator[str]:
        name = self.table.row_names[-1] if self.table.row_names else ""
        if name.lower() in TOTAL_TITLES or (
            self._own(self._tally(self.body.rows[-1])) and len(self.tallies) > 1 and _is_total(self.matrix.T)[-1]
        ):
            yield f"{self.body.place(-1)}: {name or 'the last row'} could sum up the rows above: delete it"

    def _stands_out(self, line: Counter[Value], own: set[Value]) -> bool:
        """Whether the labels that only this line has are more than chance."""
        if not own or not (rest := self.counts - line):
            return False
        different, foreign = len(line) == line.total() > 1, len(own) == len(line)
        shared = sum(self.spread[label] > 1 for label in rest)
        repeated = rest.total() >= 2 * len(rest) and (2 * shared > len(rest) or len(rest) < 3)
        few = repeated or rest.keys() <= {0, 1}
        if few and _chance_of_missing(len(own), len(rest), rest.total()) < _LEAST_CHANCE:
            return True
        if _numeric(line) and _numeric(rest):
            return _numbers_stand_out(list(map(float, line)), sorted(map(float, rest)), different, few)
        two_way = {str(label).lower() for label in rest} <= YES_OR_NO
        mostly_own = different and 2 * len(own) > len(line)
        return two_way or mostly_own or (foreign and (few or shared > 0 or _numeric(line) or _numeric(rest)))


def _numbers_stand_out(line: list[float], rest: list[float], different: bool, few: bool) -> bool:
    """Whether a line's numbers are serial, or lie off the scale of the rest, which is sorted."""
    whole = different and all(number.is_integer() for number in line)
    low, high, apart = min(line), max(line), set(line).isdisjoint(rest)
    is_run = whole and high - low == len(line) - 1
    from_the_start, rising = low in (0, 1), line == sorted(line)
    if is_run and (
        few or (len(line) > 2 and (from_the_start or rising)) or (len(rest) > 4 and (from_the_start or apart))
    ):
        return True
    if few:
        step = (rest[-1] - rest[0]) / (len(rest) - 1) if len(rest) > 1 else 1
        beyond = max(high - rest[-1], rest[0] - low) > (1.01 if different else 3) * max(step, 0.5)
        return beyond or (different and (len(rest) < 3 or (len(line) > 2 and apart)))
    if all(number.is_integer() for number in rest):
        return whole and high - rest[-1] > max(2, rest[-1] - rest[0]) / 2
    return whole and high > max(rest[-1], 1)


def _chance_of_missing(missing: int, found: int, cells: int) -> float:
    """At most this often do so many cells, drawn evenly from all the labels, miss so many of them."""
    choices = math.lgamma(missing + found + 1) - math.lgamma(missing + 1) - math.lgamma(found + 1)
    return math.exp(min(0, choices + cells * math.log(found / (missing + found))))


def _numeric(values: Collection[Value]) -> bool:
    return not any(isinstance(value, str) for value in values)


def _counts_off(lines: Sequence[Sequence[str]], i: int) -> bool:
    """Whether line i counts 0, 1, 2, 3... or 1, 2, 3, 4..., while half the lines or more repeat a label."""
    counts = len(lines[i]) > 3 and counts_up(lines[i])
    return counts and 2 * sum(len(set(line)) == len(line) for line in lines[:_MOST_JUDGED]) <= len(lines[:_MOST_JUDGED])


def _is_total(matrix: Array) -> list[bool]:
    """For each column, whether it is the sum of the others."""
    equal = np.isclose(2 * matrix, matrix.sum(axis=1, keepdims=True), rtol=1e-9, atol=0).all(axis=0)
    return [bool(is_sum) for is_sum in equal & matrix.any()]


def _alike(body: Cells, meaning: dict[str, Label]) -> Iterator[str]:
    """Two labels that differ only by spelling or by rounding."""
    first_of: dict[object, str] = {}
    for cell, label in meaning.items():
        if isinstance(label, str):
            key: object = label.lower() if label.lower() in YES_OR_NO else _value(label)
        else:
            key = round(label, 13)
        if meaning[other := first_of.setdefault(key, cell)] != label:
            yield f"{body.place_of(cell)}: the labels {other!r:.40} and {cell!r:.40} are almost alike: pick one"


def _stray_word(body: Cells, value: dict[str, Value]) -> Iterator[str]:
    """A word among numbers, unless it is a proper word that several columns share, such as `abstain`."""
    words = [cell for cell, said in value.items() if isinstance(said, str)]
    if 0 < len(words) < len(value):
        spread = Counter(cell for cells in zip(*body.rows, strict=True) for cell in set(cells))
        for word in words:
            if spread[word] < 2 or len(word) < 2 or not word.replace(" ", "").isalpha() or word.lower() == "inf":
                yield f"{body.place_of(word)}: {word!r:.40} is a word among numbers"
                return
