"""The limits on the size of a class."""

from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import require_memory

MOST_PERTURBATIONS = 1 << 21
MOST_CONCEPTS = 1 << 20
MOST_POINTS = 1 << 16
MOST_CELLS = 1 << 27
MOST_LABELS = 100_000


def require_size(n_concepts: int, n_points: int, what: str, n_labels: int = 2) -> None:
    """Refuse a table before it is built."""
    for amount, most, unit in [
        (n_points, MOST_POINTS, "points"),
        (n_concepts, MOST_CONCEPTS, "concepts"),
        (n_concepts * n_points, MOST_CELLS, "cells (concepts times points)"),
        (n_labels, MOST_LABELS, "labels"),
    ]:
        if amount > most:
            raise TooLargeError(f"{what} is too large: a class may have at most {most:,} {unit}")
    require_memory(8 * n_concepts * n_points, what)
