"""Tables 1 to 3 of the graphical-models paper, for two independent bits."""

from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.graphical.messages import kept_examples

PAPER_COLUMNS = (0, 3, 1, 2)
"""The columns of the paper's x(1) to x(4), which are (0,0), (1,1), (0,1) and (1,0)."""

# Each concept, then its compression sets, in the paper's order of points. `*` is the point left out.
_PRINTED = {
    1: """0001 000*, 0010 00*0, 0100 0*00, 0101 010* 0*01, 0110 01*0 0*10, 0111 011* 01*1 0*11, 1000 *000,
          1001 100* *001, 1010 10*0 *010, 1011 101* 10*1 *011, 1101 110* 1*01 *101, 1110 11*0 1*10 *110,
          1111 111* 11*1 1*11 *111""",
    2: """0000 000* 00*0, 0001 00*1, 0010 001*, 0100 010* 01*0 0*00, 0101 01*1 0*01, 0110 011* 0*10, 0111 0*11,
          1000 100* 10*0 *000, 1001 10*1 *001, 1010 101* *010, 1011 *011, 1100 110* 11*0 1*00 *100,
          1101 11*1 1*01 *101, 1110 111* 1*10 *110, 1111 1*11 *111""",
    3: """0000 000* 00*0, 0001 00*1, 0010 001*, 0100 010* 01*0 0*00 *100, 0101 01*1 0*01, 0110 011* 0*10, 0111 0*11,
          1000 100* 10*0 1*00 *000, 1001 10*1 *001, 1010 101* *010, 1011 *011, 1101 110* 11*1 1*01 *101,
          1110 111* 11*0 1*10 *110, 1111 1*11 *111""",
}


def from_paper_order(word: str) -> Sample:
    return tuple(sorted((x, int(label)) for x, label in zip(PAPER_COLUMNS, word, strict=True) if label != "*"))


def printed_table(number: int) -> dict[Predictor, list[Sample]]:
    """Each concept of a table with its compression sets, in column order."""
    rows = ([from_paper_order(word) for word in row.split()] for row in _PRINTED[number].split(","))
    return {tuple(label for _, label in concept): sets for concept, *sets in rows}


class PrintedTableScheme(Scheme):
    """A whole concept goes to the first set of its row, and a smaller sample is kept as it is.

    A set that the table omits decodes as the first row that agrees with it.
    """

    size = 3

    def __init__(self, concepts: ConceptClass, number: int) -> None:
        self._sets = printed_table(number)
        fits = concepts.n_points == 4 and concepts.labels == (0, 1) and not concepts.is_robust
        if not fits or not set(concepts.rows()) <= set(self._sets):
            raise InputError(f"Table {number} needs a class whose concepts are among its rows, such as ugm:2,2")
        self.concepts = concepts
        self.kind = Kind(stable=True, proper=concepts.n_concepts == len(self._sets))
        self._concept_of = {kept: concept for concept, sets in self._sets.items() for kept in sets}

    def encode(self, sample: Sample) -> Message:
        return Message(sample if len(sample) < 4 else self._sets[tuple(label for _, label in sample)][0])

    def decode(self, message: Message) -> Predictor:
        kept = kept_examples(message)
        agreeing = (concept for concept in self._sets if all(concept[x] == label for x, label in kept))
        return self._concept_of.get(kept) or next(agreeing, next(iter(self._sets)))
