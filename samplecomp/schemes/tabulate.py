"""Write any scheme out as a table."""

from abc import abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice
from typing import NoReturn

from samplecomp.core.concept_class import Example, Sample
from samplecomp.core.labels import UNDEFINED, Label
from samplecomp.core.samples import all_samples, count_samples
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.core.table import Row, TableScheme
from samplecomp.runtime.errors import InputError, TooLargeError, VerificationError
from samplecomp.runtime.limits import checkpoint, progress

MOST_ROWS = 2_000_000
MOST_SAMPLES = 2_000_000


class ListingScheme(Scheme):
    """A scheme that can list its messages without listing samples."""

    @abstractmethod
    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        """The table, of a stable kind only if `stable`. Raises `TooLargeError` rather than pass `most_rows` rows."""


def tabulate(scheme: Scheme, *, most_rows: int = MOST_ROWS, stable: bool = True) -> TableScheme:
    """The table of the messages that `scheme` sends. Its size is the most that a sample really needs.

    A table is returned as it is and a `ListingScheme` lists itself, both unchecked. Any other scheme goes through
    `tabulate_by_samples`. With `stable=False` the table drops a claim of stability, and so needs no `serves`.
    """
    stable = stable and scheme.kind.stable
    if isinstance(scheme, ListingScheme):
        return scheme.list_messages(most_rows, stable)
    table = scheme if isinstance(scheme, TableScheme) else tabulate_by_samples(scheme)
    if len(table) > most_rows:
        raise TooLargeError(f"the scheme has {len(table):,} messages, over the limit of {most_rows:,}")
    return table if stable == table.kind.stable else replace(table, kind=replace(table.kind, stable=False), served=None)


def tabulate_by_samples(scheme: Scheme, most_samples: int = MOST_SAMPLES) -> TableScheme:
    """Run `scheme` as a black box on every sample, and raise `VerificationError` at its first fault.

    This checks the messages, the size, the predictions, properness and stability. `verify_table` checks a majority.
    """
    concepts = scheme.concepts
    n_samples = count_samples(concepts, most_samples)
    if n_samples is None:
        raise TooLargeError(f"{concepts.name} has over {most_samples:,} samples, too many to run a scheme on each")
    checker = _Checker(scheme)
    sent: dict[Sample, int] = {}
    for done, sample in enumerate(all_samples(concepts), 1):
        if not done % 4096:
            progress(f"compressing sample {done:,} of {n_samples:,}")
        number = checker.row_of(sample)
        if scheme.kind.stable:
            sent[sample] = number
    rows = checker.rows
    if scheme.kind.stable:
        rows = [row._replace(serves=tuple(serves)) for row, serves in zip(rows, checker.served(sent), strict=True)]
    return TableScheme.from_rows(concepts, scheme.kind, rows)


def tabulate_by_messages(scheme: Scheme, most_messages: int = MOST_ROWS) -> TableScheme:
    """Decode every small enough set of examples, for a scheme without bits or order. This checks nothing.

    The table makes no claim of stability, and it may hold messages that no sample uses.
    """
    concepts, kind = scheme.concepts, scheme.kind
    if kind.bits or kind.count_bits or kind.ordered:
        raise InputError(f"a scheme that is {kind} has more messages than kept sets")
    sizes = range(scheme.size + 1)
    every_kept: Iterable[tuple[object, ...]] = chain.from_iterable(
        combinations(range(concepts.n_points), k) for k in sizes
    )
    if kind.labelled:
        every_kept = all_samples(concepts, scheme.size)
    messages = list(map(Message, islice(every_kept, most_messages + 1)))
    if len(messages) > most_messages:
        raise TooLargeError(f"the scheme may send over {most_messages:,} messages, too many to decode each")
    rows = []
    for message in messages:
        checkpoint()
        with suppress(InputError):  # A decoder may refuse a message that is never sent.
            rows.append(Row(message, scheme.decode(message)))
    return TableScheme.from_rows(concepts, replace(kind, stable=False), rows)


class _Checker:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.rows: list[Row] = []
        self._numbers: dict[Message, int] = {}
        self._right: list[set[Example]] = []
        self._concepts = set(scheme.concepts.rows()) if scheme.kind.proper else None

    def row_of(self, sample: Sample) -> int:
        """The number of the row that the scheme uses for `sample`."""
        kept, bits = self.scheme.encode(sample)
        message = Message(tuple(kept), bits)
        if not set(kept) <= (set(sample) if self.scheme.kind.labelled else {x for x, _ in sample}):
            self._fail(sample, f"keeps {list(kept)}, which is not part of it")
        number = self._numbers.setdefault(message, len(self.rows))
        if number == len(self.rows):
            self._check_message(message, sample)
            self.rows.append(Row(message, self._decoded(message, sample)))
            self._right.append(set())
        for x, label in set(sample) - self._right[number]:
            if not self._is_right(self.rows[number].predicts, x, label):
                self._fail(sample, f"is wrong at point {self.scheme.concepts.point_name(x)}")
            self._right[number].add((x, label))
        return number

    def served(self, sent: dict[Sample, int]) -> list[list[Sample]]:
        """The maximal samples of each row. By induction, stability needs only the deletion of one example at a time."""
        inner = set()
        for sample, number in sent.items():
            checkpoint()
            kept = self._points(self.rows[number].message)
            for i, (x, _) in enumerate(sample):
                if x not in kept:
                    smaller = sample[:i] + sample[i + 1 :]
                    if sent[smaller] != number:
                        name = self.scheme.concepts.point_name(x)
                        self._fail(sample, f"is not stable: dropping the unkept point {name} changes the message")
                    inner.add(smaller)
        serves: list[list[Sample]] = [[] for _ in self.rows]
        for sample, number in sent.items():
            if sample not in inner:
                serves[number].append(sample)
        return serves

    def _points(self, message: Message) -> list[int]:
        return [x for x, _ in message.kept] if self.scheme.kind.labelled else list(message.kept)

    def _check_message(self, message: Message, sample: Sample) -> None:
        kind, points, bits = self.scheme.kind, self._points(message), message.bits
        if len(set(points)) < len(points) or (not kind.ordered and points != sorted(points)):
            self._fail(sample, f"keeps {list(message.kept)}, with a repeat or out of column order")
        if bits.strip("01") or (not kind.count_bits and len(bits) != kind.bits):
            self._fail(sample, f"sends the bits {bits!r:.60}, which a scheme that is {kind} may not")
        if len(points) + kind.count_bits * len(bits) > self.scheme.size:
            self._fail(sample, f"passes its size of {self.scheme.size}")

    def _decoded(self, message: Message, sample: Sample) -> Predictor:
        try:
            predictor = tuple(self.scheme.decode(message))
        except InputError as error:
            self._fail(sample, f"cannot decode its own message: {error}")
        concepts = self.scheme.concepts
        if len(predictor) != concepts.n_points:
            self._fail(sample, f"predicts {len(predictor)} labels for {concepts.n_points} points")
        if self._concepts is not None:
            if predictor not in self._concepts:
                self._fail(sample, "is not proper: it predicts no row of the class")
        elif any(y not in concepts.label_index and not self._is_real_value(y) for y in predictor):
            self._fail(sample, "predicts something that is not a label")
        return predictor

    def _is_real_value(self, value: Label) -> bool:
        return self.scheme.kind.epsilon is not None and not isinstance(value, str)

    def _is_right(self, predictor: Predictor, x: int, label: Label) -> bool:
        perturbations, value = self.scheme.concepts.perturbations, predictor[x]
        if perturbations is not None:
            return all(predictor[z] == label for z in perturbations[x])
        if isinstance(value, str) or isinstance(label, str):
            return value == label != UNDEFINED
        return abs(Fraction(value - label)) <= self.scheme.kind.tolerance

    def _fail(self, sample: Sample, fault: str) -> NoReturn:
        written = ", ".join(f"({self.scheme.concepts.point_name(x)}, {label})" for x, label in sample)
        raise VerificationError(f"on the sample {{{written}}} the scheme {fault}")
