"""The clauses that `SampleComp/Encoding.lean` proves true of every scheme, each with the rule that gives it.

Nothing here is trusted: Lean builds each rule's clauses again, and compares them literal by literal.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import reduce
from itertools import combinations
from operator import or_

from samplecomp.core.kind import Kind
from samplecomp.lean.masks import Layout, moved, singles
from samplecomp.runtime.bitsets import members
from samplecomp.runtime.limits import checkpoint, require_memory

# Both are numbered as `SampleComp/Refutation.lean` reads them.
Atom = IntEnum("Atom", "SENDS KEEPS RIGHT PICKS AGREE", start=0)
Rule = IntEnum(
    "Rule",
    "SOME_MESSAGE ONE_MESSAGE SERVES ONE_LABEL ON_KEPT SOME_LABEL SOME_CONCEPT ONLY_CONCEPT TIGHT "
    "FEW WHOLE SAME_KEPT SAME_MESSAGE RIVALS COMPARE",
    start=0,
)
Fact = tuple[int, int, int]
"""An `Atom` and its two arguments."""
Clause = tuple[Sequence[Fact], Sequence[Fact]]
"""If all the first facts hold, so does one of the second."""

_COMPARED_FACTS = 150
_MOST_SPARE_EXAMPLES = 3
_BYTES_PER_CLAUSE = 500


class Encoding:
    """`rules[i]` gives the clauses from `starts[i]` to `starts[i + 1]`. `variables` numbers the facts from 1."""

    def __init__(self, layout: Layout, kind: Kind, size: int, concepts: list[int]) -> None:
        self.layout, self.kind, self.size, self.concepts = layout, kind, size, concepts
        self.offered = reduce(or_, concepts)
        self.variables: dict[Fact, int] = {}
        self.clauses: list[list[int]] = []
        self.rules: list[tuple[int, ...]] = []
        self.starts = [0]
        self.sendable: dict[int, list[int]] = {}
        """For each sample so far, its messages."""

    def _add(self, rule: tuple[int, ...], *clauses: Clause) -> None:
        if not len(self.rules) % 1000:
            checkpoint()
            require_memory(len(self.clauses) * _BYTES_PER_CLAUSE, "the encoding for Lean")
        for premises, options in clauses:
            self.clauses.append([*(-self._variable(fact) for fact in premises), *map(self._variable, options)])
        self.rules.append(rule)
        self.starts.append(len(self.clauses))

    def _variable(self, fact: Fact) -> int:
        return self.variables.setdefault(fact, len(self.variables) + 1)

    def _add_serving(self, sample: int, messages: list[int]) -> None:
        self.sendable[sample] = messages
        for message in messages:
            for example in singles(sample):
                clause = [(Atom.SENDS, sample, message)], [(Atom.RIGHT, message, example)]
                self._add((Rule.SERVES, sample, message, example), clause)

    def add_sample(self, sample: int) -> None:
        if sample not in self.sendable:
            messages = self.layout.messages(sample, self.size)
            self._add_serving(sample, messages)
            self._add((Rule.SOME_MESSAGE, sample), ([], [(Atom.SENDS, sample, message) for message in messages]))

    def add_tight(self, samples: list[int]) -> None:
        senders: dict[int, list[Fact]] = {}
        for sample in samples:
            self.add_sample(sample)
            for first, second in combinations(self.sendable[sample], 2):
                both = [(Atom.SENDS, sample, first), (Atom.SENDS, sample, second)]
                self._add((Rule.ONE_MESSAGE, sample, first, second), (both, []))
            for message in self.sendable[sample]:
                senders.setdefault(message, []).append((Atom.SENDS, sample, message))
        self._add((Rule.TIGHT, len(samples), *samples, *senders), *(([], sends) for sends in senders.values()))

    def add_stable(self, longest: Iterable[int]) -> list[Fact]:
        """The clauses on what these samples and all inside them keep. Returns those facts, short samples first."""
        samples = _with_subsamples(longest)
        addable = dict.fromkeys(samples, 0)
        for sample in samples:
            self._limit_size(sample)
            for example in singles(sample):
                addable[sample ^ example] |= example
        for sample in samples:
            self._add_extensions(sample, list(members(addable[sample])))
        return [(Atom.KEEPS, sample, example) for sample in samples for example in singles(sample)]

    def _limit_size(self, sample: int) -> None:
        """A long sample need only drop one example, as its subsamples are limited too."""
        examples = singles(sample)
        is_long = len(examples) > self.size + _MOST_SPARE_EXAMPLES
        for kept in combinations(examples, len(examples) if is_long else self.size + 1):
            self._add((Rule.FEW, sample, *kept), ([(Atom.KEEPS, sample, example) for example in kept], []))

    def _add_extensions(self, sample: int, addable: list[int]) -> None:
        kept = {added: (Atom.KEEPS, sample | 1 << added, 1 << added) for added in addable}
        for added in addable:
            for example in singles(sample):
                larger, smaller = (Atom.KEEPS, sample | 1 << added, example), (Atom.KEEPS, sample, example)
                clauses = ([larger], [kept[added], smaller]), ([smaller], [kept[added], larger])
                self._add((Rule.SAME_KEPT, sample, added, example), *clauses)
        for first, second in combinations(addable, 2):
            if first // self.layout.m == second // self.layout.m:
                self._add((Rule.RIVALS, sample, first, second), ([], [kept[first], kept[second]]))
        # With labels and free predictors, the rivals say all that there is to say about the predictors.
        if sample.bit_count() <= self.size and (self.kind.proper or not self.kind.labelled):
            message, examples = self.layout.shown(sample), singles(sample)
            sends = (Atom.SENDS, sample, message)
            self._add((Rule.WHOLE, sample, *examples), ([(Atom.KEEPS, sample, each) for each in examples], [sends]))
            self._add_serving(sample, [message])
            for added in addable:
                right = (Atom.RIGHT, message, 1 << added)
                self._add((Rule.SAME_MESSAGE, sample, added, message), ([sends], [kept[added], right]))

    def add_predictors(self) -> list[Fact]:
        """The clauses on the predictor of each message so far. Returns the facts on what each gets right."""
        messages = sorted(set().union(*self.sendable.values()), key=_short_first)
        for message in messages:
            right = {example: (Atom.RIGHT, message, example) for example in singles(self.offered)}
            for example in singles(message) if self.kind.labelled else ():
                self._add((Rule.ON_KEPT, message, example), ([], [right[example]]))
            for x in range(self.layout.n):
                rivals = singles(self.offered & self.layout.at([x]))
                for first, second in combinations(rivals, 2):
                    self._add((Rule.ONE_LABEL, message, first, second), ([right[first], right[second]], []))
                if rivals and not self.kind.proper:
                    self._add((Rule.SOME_LABEL, message, x), ([], [right[example] for example in rivals]))
            if self.kind.proper:
                self._pick_concept(message)
        return [(Atom.RIGHT, message, example) for message in messages for example in singles(self.offered)]

    def _pick_concept(self, message: int) -> None:
        concepts = [concept for concept in self.concepts if not (self.kind.labelled and message & ~concept)]
        self._add((Rule.SOME_CONCEPT, message), ([], [(Atom.PICKS, message, concept) for concept in concepts]))
        for concept in concepts:
            for example in singles(self.offered & ~concept):
                both = [(Atom.PICKS, message, concept), (Atom.RIGHT, message, example)]
                self._add((Rule.ONLY_CONCEPT, message, concept, example), (both, []))

    def break_symmetry(self, number: int, image: Sequence[int], order: list[Fact]) -> int:
        """Compare the first facts of `order` with their images. Returns how many of them that takes."""
        n_compared = 0
        for place, own in enumerate(order):
            if n_compared == _COMPARED_FACTS:
                return place
            subject, examples = moved(own[1], image), moved(own[2], image)
            other = own[0], self.layout.shown(subject) if own[0] == Atom.RIGHT else subject, examples
            before: list[Fact] = [(Atom.AGREE, number, place)] if place else []
            after = (Atom.AGREE, number, place + 1)
            if own == other:
                self._add((Rule.COMPARE, number, place), (before, [after]))
            else:
                n_compared += 1
                clauses = ([own, *before], [other]), ([own, *before], [after]), (before, [other, after])
                self._add((Rule.COMPARE, number, place), *clauses)
        return len(order)


def _short_first(mask: int) -> tuple[int, list[int]]:
    return mask.bit_count(), list(members(mask))


def _with_subsamples(samples: Iterable[int]) -> list[int]:
    waiting = list(samples)
    found: set[int] = set()
    while waiting:
        if (sample := waiting.pop()) not in found:
            checkpoint()
            require_memory(len(found) * sample.bit_count() ** 2 * _BYTES_PER_CLAUSE, "the encoding for Lean")
            found.add(sample)
            waiting += [sample ^ example for example in singles(sample)]
    return sorted(found, key=_short_first)
