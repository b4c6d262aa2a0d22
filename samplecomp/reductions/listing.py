"""The table of a derived scheme, from the table of its binary scheme. It lists no samples, and it checks nothing.

A derived message is a binary row, and a choice of owners for the binary examples that the row keeps. So each binary row
gives one row for each choice that a sample can make, and what shows that the binary table serves every sample carries
over:

- A binary trigger gives one trigger for each choice of its owners. Among the choices inside a sample, the first in
  lexicographic order takes the first owner of each binary example, as the compressor does.
- A served binary sample gives the largest samples that inflate into it and that have these owners.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from samplecomp.checking.kernels.ranges import completions
from samplecomp.core.concept_class import Example, Sample, first_occurrences
from samplecomp.core.example_index import ExampleIndex, slices
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Message, Predictor
from samplecomp.core.table import Row, TableScheme, Triggers
from samplecomp.reductions.inflation import Inflation
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members, pack
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.schemes.peeling.examples import sorted_sets
from samplecomp.schemes.triggered import examples_of, maximal_sets, offered_masks

Owner = tuple[Example, int]
"""An example, and the position in its block of the binary example that it stands for."""
Writer = Callable[[Sequence[int], Sequence[Owner], str], Message]
"""Makes the derived message from the kept binary columns, their owners and the binary bits."""

_CHOICES_PER_SLICE = 500_000
_CHOICES_PER_ROW = 10


class _Blocks:
    """The examples of the class, numbered, and their blocks. The number -1 pads a set, and has an empty block.

    Example e has the label `labels[e, i]` at the binary point `columns[e, i]`. `position[e, z, y]` is that i, or -1.
    """

    def __init__(self, inflation: Inflation) -> None:
        concepts, binary = inflation.concepts, inflation.binary
        self.index = index = ExampleIndex(concepts.example_table, len(concepts.labels))
        pairs = zip(index.points.tolist(), index.labels.tolist(), strict=True)
        self.examples = [(x, concepts.labels[y]) for x, y in pairs]
        shape = len(index) + 1, binary.n_points + 1, len(binary.labels)
        require_memory(3 * int(np.prod(shape)), "the blocks of the examples")
        self.position = np.full(shape, -1, np.int16)
        self.columns = np.full((len(index) + 1, inflation.width), -1, np.int32)
        self.labels = self.columns.copy()
        for number, example in enumerate(self.examples):
            checkpoint()
            for place, (z, label) in enumerate(inflation.block(*example)):
                self.columns[number, place], self.labels[number, place] = z, binary.label_index[label]
                self.position[number, z, binary.label_index[label]] = place
        self._offers = offered_masks(concepts, index)
        self._spaces = np.vstack([index.spaces, index.everyone])
        self._holds = self.position >= 0
        self._holds[-1, -1] = True
        # For each binary example, the examples whose blocks hold it come first, ascending.
        self._n_holders = self._holds.sum(axis=0)
        most = int(self._n_holders.max())
        holders = np.argsort(~self._holds, axis=0, kind="stable")[:most]
        self._holders = np.where(holders == len(index), -1, holders).astype(np.int32)

    def inside(self, wholes: Array, which: Array, examples: Array) -> Array:
        """For each i, whether the block of `examples[i]` lies inside the binary sample `wholes[which[i]]`."""
        columns = self.columns[examples]
        return np.asarray(((wholes[which[:, None], columns] == self.labels[examples]) | (columns < 0)).all(axis=1))

    def choices(self, points: Array, labels: Array, wholes: Array, which: Array, most: int) -> tuple[Array, Array]:
        """Each binary set beside each choice of its owners, in lexicographic order.

        The owners of set i form a sample, in which no earlier example holds one of the binary examples, and whose
        blocks lie inside `wholes[which[i]]`.
        """
        n_holders, width = len(self._holders), points.shape[1]
        per_set = min(n_holders**width, n_holders * self.index.n_rows)
        found, total = [], 0
        for some in slices(len(points), _CHOICES_PER_SLICE // per_set):
            sets = np.arange(some.start, some.stop)
            owners, spaces = np.zeros((len(sets), 0), np.int32), np.tile(self.index.everyone, (len(sets), 1))
            for slot in range(width):
                z, y = points[sets, slot], labels[sets, slot]
                parents, rank = np.nonzero(np.arange(n_holders) < self._n_holders[z, y, None])
                require_memory(len(parents) * (20 * spaces.shape[1] + 20 * self.columns.shape[1]), "the derived table")
                added = self._holders[rank, z[parents], y[parents]]
                spaces = spaces[parents] & self._spaces[added]
                possible = np.flatnonzero(spaces.any(axis=1))
                possible = possible[self.inside(wholes, which[sets[parents[possible]]], added[possible])]
                sets, spaces = sets[parents[possible]], spaces[possible]
                owners = np.column_stack([owners[parents[possible]], added[possible]])
            holds = self._holds[owners[:, :, None], points[sets][:, None, :], labels[sets][:, None, :]]
            first = ~(holds & (owners[:, :, None] < owners[:, None, :])).any(axis=(1, 2))
            found.append((sets[first], owners[first]))
            if (total := total + int(first.sum())) > most:
                raise TooLargeError(f"the derived scheme has over {most:,} cases, too many to list")
        sets, owners = map(np.concatenate, zip(*found, strict=True))
        return sets, owners

    def largest_samples(self, whole: Array, kept: list[tuple[int, int]], owners: list[int]) -> list[Sample]:
        """The maximal samples that inflate into the binary sample `whole`, and in which `kept` has these owners."""
        everything = np.arange(len(self.examples))
        allowed = self.inside(whole[None], np.zeros_like(everything), everything)
        for (z, y), owner in zip(kept, owners, strict=True):
            allowed[:owner] &= ~self._holds[:owner, z, y]
        mask, own = pack(allowed[None])[0], sum(1 << owner for owner in set(owners))
        samples = maximal_sets(offer & mask for offer in self._offers if not own & ~offer)
        return [tuple(self.examples[number] for number in members(sample)) for sample in samples]


def derived_table(
    inflation: Inflation, binary: TableScheme, kind: Kind, write: Writer, recompresses: bool, most_rows: int
) -> TableScheme:
    """`binary` must be labelled, and stable if the code `recompresses`."""
    blocks, triggers = _Blocks(inflation), binary.triggers
    served = binary.served if recompresses else None
    assert binary.kept_labels is not None
    rows = triggers.rows if triggers else served.rows if served else np.arange(len(binary))
    points, labels = triggers[1:] if triggers else (binary.kept_points[rows], binary.kept_labels[rows])
    wholes, which = (served.samples, np.arange(len(rows))) if served else (binary.predicts, rows)
    cases, owners = blocks.choices(points, labels, wholes, which, _CHOICES_PER_ROW * most_rows)
    if triggers:
        sets = _as_sets(owners)
        live = _first_in_some_sample(sets, len(blocks.examples))
        cases, owners, sets = cases[live], owners[live], sets[live]
    positions = blocks.position[owners, points[cases], labels[cases]]

    numbers: dict[Message, int] = {}
    sources: list[int] = []
    row_of_case = []
    serves: dict[int, list[Sample]] = {}
    for case, chosen, places in _each(cases, owners, positions):
        row, columns = int(rows[case]), points[case].tolist()
        kept = [columns.index(z) for z in binary.kept_points[row].tolist() if z >= 0]
        owned = [(blocks.examples[chosen[slot]], places[slot]) for slot in kept]
        number = numbers.setdefault(write([columns[slot] for slot in kept], owned, binary.bits[row]), len(numbers))
        row_of_case.append(number)
        if number == len(sources):
            sources.append(row)
        if len(sources) > most_rows:
            raise TooLargeError(f"the derived scheme has over {most_rows:,} messages, too many to list")
        if served and kind.stable:
            pairs = [(columns[slot], int(labels[case, slot])) for slot in kept]
            serves.setdefault(number, []).extend(blocks.largest_samples(wholes[case], pairs, chosen[: len(kept)]))

    predictors: dict[int, Predictor] = {}
    for row in set(sources):
        checkpoint()
        predictors[row] = inflation.read_out(binary.predictor(row))
    listed = (
        Row(message, predictors[sources[number]], tuple(serves.get(number, ()))) for message, number in numbers.items()
    )
    table = TableScheme.from_rows(inflation.concepts, kind, listed)
    if not triggers:
        return table
    return replace(table, triggers=Triggers(np.array(row_of_case), *examples_of(blocks.index, sets)))


def _each(cases: Array, owners: Array, positions: Array) -> Iterator[tuple[int, list[int], list[int]]]:
    for some in slices(len(cases), 2_000):
        yield from zip(cases[some].tolist(), owners[some].tolist(), positions[some].tolist(), strict=True)


def _as_sets(owners: Array) -> Array:
    ascending = sorted_sets(owners)
    repeats = np.zeros(ascending.shape, bool)
    repeats[:, 1:] = ascending[:, 1:] == ascending[:, :-1]
    return sorted_sets(np.where(repeats, -1, ascending))


def _first_in_some_sample(sets: Array, n_examples: int) -> Array:
    """The numbers of the sets that hold no earlier set."""
    distinct = first_occurrences(sets)
    distinct = distinct[: (sets[distinct] < 0).all(axis=1).argmax() + 1]
    own = sets[distinct]
    words = np.take_along_axis(completions(own, n_examples), np.maximum(own, 0) >> 6, axis=1)
    completed = (words >> (own & 63).astype(np.uint64)) & np.uint64(1)
    return np.asarray(distinct[~((completed == 1) & (own >= 0)).any(axis=1)])
