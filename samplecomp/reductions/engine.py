"""The one engine behind every reduction.

Inflate the sample, and compress that with the binary scheme. The owner of a binary example is the first example of the
sample whose block holds it. Keep the owners of what was kept, and let a code say which binary examples they stand for.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from samplecomp.checking.by_samples import tabulate_by_samples
from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.samples import count_samples
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.core.table import ListingScheme, TableScheme
from samplecomp.reductions.codes import BitReader, Code, index_bits, lg, never_sent
from samplecomp.reductions.listing import Owner, derived_table
from samplecomp.runtime.errors import TooLargeError, VerificationError
from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.tabulate import tabulate
from samplecomp.schemes.triggered import plainest

_FEW_SAMPLES = 5_000
_ROWS_PER_SAMPLE = 10


def has_few_samples(concepts: ConceptClass) -> bool:
    """Whether it is quick to run a scheme on each. That is the plainest check, so it is preferred."""
    return count_samples(concepts, _FEW_SAMPLES) is not None


class Derived(ListingScheme):
    """It keeps at most `most_points` examples and sends at most `most_bits` bits: the theorem's formula."""

    def __init__(self, code: Code, binary: Scheme, epsilon: Fraction | None) -> None:
        self.code, self.inflation, self.binary = code, code.inflation, binary
        self.concepts, self.premises = code.inflation.concepts, (binary,)
        source, kept = binary.kind, binary.size
        # A decoder that compresses again finds the binary scheme's bits and order for itself.
        passed = Kind() if code.recompresses else source
        bits = kept * (code.cost + passed.ordered * lg(kept)) + passed.bits
        varying = bool(code.cost) or passed.count_bits or passed.ordered
        self.most_points, self.most_bits = kept, max(bits, kept * passed.count_bits)
        self.size = kept + bits * varying
        self.kind = Kind(
            labelled=code.labelled,
            stable=code.recompresses and code.labelled,
            bits=0 if varying else passed.bits,
            count_bits=varying,
            epsilon=epsilon,
        )

    def encode(self, sample: Sample) -> Message:
        owners: dict[int, Owner] = {}
        inflated = []
        for example in sample:
            for position, binary_example in enumerate(self.inflation.block(*example)):
                if binary_example[0] not in owners:
                    owners[binary_example[0]] = example, position
                    inflated.append(binary_example)
        kept, binary_bits = self.binary.encode(tuple(sorted(inflated)))
        columns = [x for x, _ in kept] if self.binary.kind.labelled else list(kept)
        if not owners.keys() >= set(columns) or len(set(columns)) < len(columns):
            raise VerificationError(f"the binary scheme keeps {list(kept)}, which is not part of {sorted(inflated)}")
        return self._message(columns, [owners[column] for column in columns], binary_bits)

    def _message(self, columns: Sequence[int], owners: Sequence[Owner], binary_bits: str) -> Message:
        positions: dict[Example, list[int]] = {}
        for example, position in sorted(owners):
            positions.setdefault(example, []).append(position)
        bits = "".join(self.code.write(example, places) for example, places in positions.items())
        if not self.code.recompresses:
            if self.binary.kind.ordered:
                bits += "".join(index_bits(sorted(columns).index(column), len(columns)) for column in columns)
            bits += binary_bits
        return Message(tuple(example if self.kind.labelled else example[0] for example in positions), bits)

    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        table = self._table_from_binary(most_rows) or tabulate_by_samples(self)
        return tabulate(table, most_rows=most_rows, stable=stable)

    def _table_from_binary(self, most_rows: int) -> TableScheme | None:
        """The table that the binary scheme's table gives. None if that has none, or if the samples are few."""
        if not isinstance(self.binary, TableScheme | ListingScheme) or has_few_samples(self.concepts):
            return None
        recompresses = self.code.recompresses
        with suppress(TooLargeError):
            binary = self.binary
            if not isinstance(binary, TableScheme):
                # A closed form may have far more messages than the class has samples, which are then quicker to run.
                n_samples = count_samples(self.concepts, most_rows // _ROWS_PER_SAMPLE)
                affordable = most_rows if n_samples is None else n_samples * _ROWS_PER_SAMPLE
                binary = tabulate(binary, most_rows=affordable, stable=recompresses)
            if labelled := as_kind(binary, replace(binary.kind, labelled=True)):
                table = derived_table(self.inflation, labelled, self.kind, self._message, recompresses, most_rows)
                return plainest(table)
        return None

    def decode(self, message: Message) -> Predictor:
        if self.kind.labelled and any(label not in self.concepts.label_index for _, label in message.kept):
            never_sent()
        bits = BitReader(message.bits)
        examples = tuple(sorted({example for kept in message.kept for example in self.code.read(kept, bits)}))
        if not self.binary.concepts.realizes(examples) or (self.code.recompresses and bits.rest):
            never_sent()
        sent = self.binary.encode(examples) if self.code.recompresses else self._binary_message(examples, bits)
        predictor = tuple(self.binary.decode(Message(tuple(sent[0]), sent[1])))
        if len(predictor) != self.binary.concepts.n_points:
            raise VerificationError(f"the binary scheme predicts {len(predictor)} labels, not one for each point")
        return self.inflation.read_out(predictor)

    def _binary_message(self, examples: Sample, bits: BitReader) -> Message:
        kind = self.binary.kind
        if kind.ordered:
            examples = tuple(examples[bits.index(len(examples))] for _ in examples)
        if not kind.count_bits and len(bits.rest) != kind.bits:
            never_sent()
        return Message(examples if kind.labelled else tuple(x for x, _ in examples), bits.rest)
