"""Keep nothing, and send the number of a consistent concept."""

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.scheme import Message, Predictor, Recipe
from samplecomp.core.table import ListingScheme, TableScheme
from samplecomp.encodings.slots import spell_slot
from samplecomp.runtime.errors import InputError, TooLargeError


class RowNumber(ListingScheme):
    """Proper in every setting. Counted bits use the shortest strings; free ones all have the same length."""

    def __init__(self, concepts: ConceptClass, count_bits: bool = True) -> None:
        last = concepts.n_concepts - 1
        self.concepts, self.recipe = concepts, Recipe("row-number", {"count_bits": count_bits})
        self.kind = Kind(
            labelled=False, proper=True, count_bits=count_bits, bits=0 if count_bits else last.bit_length()
        )
        self.size = len(self._bits(last)) if count_bits else 0

    def _bits(self, row: int) -> str:
        return spell_slot(self.kind, 0, row)[1]

    def encode(self, sample: Sample) -> Message:
        return Message((), self._bits(int(self.concepts.consistent(sample).argmax())))

    def decode(self, message: Message) -> Predictor:
        row = int("1" + message.bits, 2) - (1 << self.kind.bits)
        if message.kept or not 0 <= row < self.concepts.n_concepts or self._bits(row) != message.bits:
            raise InputError("this scheme never sends that message")
        written = (*self.concepts.labels, UNDEFINED)
        return tuple(written[label] for label in self.concepts.table[row].tolist())

    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        concepts = self.concepts
        if concepts.n_concepts > most_rows:
            raise TooLargeError(f"the scheme has {concepts.n_concepts:,} messages, over the limit of {most_rows:,}")
        nothing = np.zeros((concepts.n_concepts, 0), np.int32)
        bits = list(map(self._bits, range(concepts.n_concepts)))
        return TableScheme(concepts, self.kind, nothing, None, bits, concepts.table.astype(np.int32), concepts.labels)
