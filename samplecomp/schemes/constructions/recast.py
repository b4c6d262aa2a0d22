"""A closed-form scheme as one of a weaker kind, without writing out its table."""

from dataclasses import replace

from samplecomp.core.concept_class import Sample
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.schema import kind_to_json
from samplecomp.core.scheme import Message, Predictor, Recipe, Scheme
from samplecomp.core.table import TableScheme
from samplecomp.runtime.errors import InputError, VerificationError
from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.tabulate import ListingScheme, tabulate


def recast(scheme: Scheme, kind: Kind) -> Scheme:
    """`scheme` as exactly `kind`, with a recipe that says so. It is an `InputError` if that does not follow."""
    return scheme if scheme.kind == kind else _Recast(scheme, kind)


class _Recast(ListingScheme):
    """Labels that the new kind may not send go first in the bits, then the scheme's own bits, then padding."""

    def __init__(self, scheme: Scheme, kind: Kind) -> None:
        kind.require_applicable(scheme.concepts)
        self.concepts, self.kind, self._scheme = scheme.concepts, kind, scheme
        source = scheme.kind
        self._label_bits = (len(self.concepts.labels) - 1).bit_length() * (source.labelled and not kind.labelled)
        bits = source.bits + self._label_bits * scheme.size
        votes = 1 if source.proper else source.majority
        most_votes = 1 if kind.proper else kind.majority
        if (
            kind.stable > source.stable
            or kind.ordered < source.ordered
            or kind.count_bits < source.count_bits
            or (bits > kind.bits and not kind.count_bits)
            or (most_votes and not (votes and votes <= most_votes))
            or kind.tolerance < source.tolerance
            or (kind.epsilon is None and source.epsilon is not None)
        ):
            raise InputError(f"a scheme that is {source} does not give one that is {kind}")
        self.size = scheme.size + bits * kind.count_bits
        if scheme.recipe:
            fields = kind_to_json(kind)
            self.recipe = Recipe(scheme.recipe.name, {**scheme.recipe.parameters, "kind": fields})

    def encode(self, sample: Sample) -> Message:
        kept, bits = self._scheme.encode(sample)
        points = [x for x, _ in kept] if self._scheme.kind.labelled else list(kept)
        labels = dict(sample)
        if width := self._label_bits:
            bits = "".join(format(self.concepts.label_index[labels[x]], f"0{width}b") for x in points) + bits
        kept = tuple((x, labels[x]) for x in points) if self.kind.labelled else tuple(points)
        return Message(kept, bits.ljust(self.kind.bits, "0"))

    def decode(self, message: Message) -> Predictor:
        source, width, labels = self._scheme.kind, self._label_bits, self.concepts.labels
        kept, bits = list(message.kept), message.bits
        if self.kind.labelled and not source.labelled:
            kept = [x for x, _ in kept]
        elif source.labelled and not self.kind.labelled:
            indices = [int("0" + bits[i * width : (i + 1) * width], 2) for i in range(len(kept))]
            if len(bits) < width * len(kept) or max(indices, default=0) >= len(labels):
                raise InputError("this scheme never sends that message")
            kept, bits = [(x, labels[i]) for x, i in zip(kept, indices, strict=True)], bits[width * len(kept) :]
        if not source.ordered:
            kept.sort(key=lambda item: item[0] if source.labelled else item)
        predictor = self._scheme.decode(Message(tuple(kept), bits if source.count_bits else bits[: source.bits]))
        return predictor if self.kind.proper else tuple(labels[0] if y == UNDEFINED else y for y in predictor)

    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        table = as_kind(tabulate(self._scheme, most_rows=most_rows, stable=stable), replace(self.kind, stable=stable))
        if table is None:
            raise VerificationError(f"the scheme's table is not {self.kind}")
        return table
