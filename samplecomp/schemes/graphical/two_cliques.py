"""The paper's algorithm for a bit and a variable with k values, repaired, and its use on a path and on two cliques.

Fix the variables that the cliques share. What is left is a slice of k pairs, each the two points that differ in the
bit. One fully sampled pair, the anchor, is kept whole. Beside it, one example of any other pair tells its partner.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from samplecomp.classes.graphical import GraphicalClass
from samplecomp.core.concept_class import Example, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.graphical.messages import kept_examples

Pair = dict[int, Label]
"""The sampled labels of a pair, by the value of the bit."""
Slice = dict[int, Pair]
"""Pairs in order, by the column of their first point."""

_RISING, _FALLING = {0: 0, 1: 1}, {0: 1, 1: 0}


def partner_label(anchor: Pair, before_anchor: bool, bit: int, label: Label) -> Label:
    """Table 3 in closed form: the other label of a pair, given the one kept at this value of the bit."""
    if anchor == (_RISING if before_anchor else _FALLING):
        return label
    return bit if before_anchor else 1 - bit


def _anchor(pairs: Slice) -> int | None:
    whole = [x for x, pair in pairs.items() if len(pair) == 2]
    rising, falling = ([x for x in whole if pairs[x] == shape] for shape in (_RISING, _FALLING))
    return next(iter(rising or falling[::-1] or whole), None)


class TwoCliqueScheme(Scheme):
    """Stable, of size VC, for two cliques of which one has a single variable of its own, with two values."""

    kind = Kind(stable=True)

    def __init__(self, concepts: GraphicalClass) -> None:
        model = concepts.model
        shared = set(model.cliques[0]).intersection(*model.cliques)
        own = [set(clique) - shared for clique in model.cliques]
        bits = [v for variables in own for v in variables if len(variables) == 1 and model.value_counts[v] == 2]
        if len(own) != 2 or not bits:
            raise InputError(
                f"{concepts.name} does not have exactly two cliques, one of them with just one variable of its own, "
                "which takes two values"
            )
        self.concepts, self.size = concepts, concepts.known_vc
        self._stride = model.strides[bits[0]]
        self._shared = [(model.strides[v], model.value_counts[v]) for v in shared]

    def _slices(self, examples: Iterable[Example]) -> Iterator[Slice]:
        slices: dict[tuple[int, ...], Slice] = defaultdict(lambda: defaultdict(dict))
        for x, label in examples:
            bit = x // self._stride % 2
            slices[tuple(x // stride % count for stride, count in self._shared)][x - bit * self._stride][bit] = label
        return (dict(sorted(pairs.items())) for pairs in slices.values())

    def encode(self, sample: Sample) -> Message:
        kept = []
        for pairs in self._slices(sample):
            anchor = _anchor(pairs)
            for x, pair in pairs.items():
                bits = list(pair)
                if anchor is not None and x != anchor and len(pair) == 2:
                    bits = [0 if partner_label(pairs[anchor], x < anchor, 0, pair[0]) == pair[1] else 1]
                kept += [(x + bit * self._stride, pair[bit]) for bit in bits]
        return Message(tuple(sorted(kept)))

    def decode(self, message: Message) -> Predictor:
        predicted: list[Label] = [0] * self.concepts.n_points
        for pairs in self._slices(kept_examples(message)):
            anchor = _anchor(pairs)
            for x, pair in pairs.items():
                for bit, label in pair.items():
                    predicted[x + bit * self._stride] = label
                    if anchor is not None and len(pair) == 1:
                        predicted[x + (1 - bit) * self._stride] = partner_label(pairs[anchor], x < anchor, bit, label)
        return tuple(predicted)
