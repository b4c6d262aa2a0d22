"""The DS dimension: the most points on which the class contains a pseudo-cube."""

from collections import Counter

from samplecomp.classes.dimensions.interval import Dimension, listed_in_time, narrow
from samplecomp.classes.dimensions.vc import graph_dimension, natarajan_dimension, vc_dimension
from samplecomp.core.concept_class import ConceptClass, require_class
from samplecomp.runtime.limits import checkpoint, within, within_share


def ds_dimension(concepts: ConceptClass, time_limit: float | None = None) -> Dimension[tuple[int, ...]]:
    """The most points, the witness, with some labellings that each have a neighbour among them at every point.

    A cycle of six labellings has no square, so it parts this dimension from Natarajan's:

    >>> cycle = ConceptClass.from_rows(["ax", "bx", "by", "cy", "cz", "az"])
    >>> natarajan_dimension(cycle).value, ds_dimension(cycle).value
    (1, 2)
    """
    require_class(concepts)
    if concepts.is_binary:
        return vc_dimension(concepts, time_limit)
    with within(time_limit):
        if not listed_in_time(concepts):
            return Dimension(0, concepts.n_points, ())
        # The two dimensions on either side of this one are much quicker to find.
        with within_share(0.25):
            below = natarajan_dimension(concepts)
        with within_share(0.25):
            above = graph_dimension(concepts)
        known = Dimension(below.lower, above.upper, tuple(x for x, _, _ in below.witness))
        return narrow(
            known, lambda size: _Search(concepts).extend((), dict.fromkeys(range(concepts.n_concepts), 0), size)
        )


class _Search:
    """A pseudo-cube stays one when a point is dropped, so rows that are peeled off never come back."""

    def __init__(self, concepts: ConceptClass) -> None:
        self._table = concepts.table
        self._width = len(concepts.labels).bit_length()

    def extend(self, points: tuple[int, ...], codes: dict[int, int], size: int) -> tuple[int, ...] | None:
        """`codes` packs, for each row in the largest pseudo-cube on `points`, its labels there."""
        if len(points) == size:
            return points
        for x in range(points[-1] + 1 if points else 0, self._table.shape[1] - (size - len(points)) + 1):
            labels = self._table[:, x].tolist()
            longer = {row: code << self._width | labels[row] for row, code in codes.items() if labels[row] >= 0}
            longer = self._peel(longer, len(points) + 1, 1 << (size - len(points) - 1))
            if longer and (found := self.extend((*points, x), longer, size)):
                return found
        return None

    def _peel(self, codes: dict[int, int], n_points: int, copies: int) -> dict[int, int]:
        """The largest pseudo-cube in which each labelling has `copies` rows, as it needs for the points to come."""
        cube = [code for code, count in Counter(codes.values()).items() if count >= copies]
        place = unchanged = 0
        while cube and unchanged < n_points:
            checkpoint()
            elsewhere = ~(((1 << self._width) - 1) << place * self._width)
            on_line = Counter(map(elsewhere.__and__, cube))
            kept = [code for code in cube if on_line[code & elsewhere] > 1]
            unchanged = unchanged + 1 if len(kept) == len(cube) else 1
            cube, place = kept, (place + 1) % n_points
        checkpoint()
        left = set(cube)
        return {row: code for row, code in codes.items() if code in left}
