"""The star number: the most points on which some concept has a neighbour in every direction."""

from collections.abc import Iterator
from typing import NamedTuple

from samplecomp.classes.dimensions.interval import Dimension, listed_in_time
from samplecomp.classes.dimensions.one_inclusion import degrees
from samplecomp.classes.dimensions.settings import require_total
from samplecomp.core.concept_class import ConceptClass, require_class
from samplecomp.core.example_index import label_columns
from samplecomp.runtime.bits import lowest_bit
from samplecomp.runtime.bitsets import agreements
from samplecomp.runtime.limits import checkpoint, until_stopped, within


class Star(NamedTuple):
    """Among `points`, row `concepts[i]` differs from row `centre` at `points[i]` only."""

    centre: int
    points: tuple[int, ...]
    concepts: tuple[int, ...]


def star_number(concepts: ConceptClass, time_limit: float | None = None) -> Dimension[Star]:
    """The most points of a star, the witness, whose centre is in the class.

    >>> star_number(ConceptClass.from_rows(["100", "010", "001", "000"])).witness
    Star(centre=3, points=(0, 1, 2), concepts=(0, 1, 2))
    """
    require_class(concepts)
    with within(time_limit):
        require_total(concepts, "the star number")
        if not listed_in_time(concepts):
            return Dimension(0, concepts.n_points, Star(0, (), ()))
        table = concepts.table
        upper = min(concepts.n_points, len(table) - 1)
        centre, points, petals, columns = 0, tuple[int, ...](), 0, []
        with until_stopped():
            columns = label_columns(table, len(concepts.labels))
            for row in sorted(range(len(table)), key=degrees(table).__getitem__, reverse=True):
                if len(points) == upper:
                    break
                for star in _larger_stars(agreements(columns, table, row), len(table), len(points)):
                    centre, (points, petals) = row, star
            upper = len(points)
        points = tuple(sorted(points))
        neighbours = tuple(lowest_bit(petals & ~columns[x][int(table[centre, x])]) for x in points)
        return Dimension(len(points), upper, Star(centre, points, neighbours))


def _larger_stars(agreeing: list[int], n_rows: int, record: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """The points of ever larger stars around one centre, with the *petals*: the rows that differ at just one."""
    everything = (1 << n_rows) - 1
    # Points at which few rows differ spoil the fewest petals, so they are tried first, from the end of the list.
    order = sorted((x for x, rows in enumerate(agreeing) if rows != everything), key=lambda x: agreeing[x].bit_count())
    chain = _chains(agreeing, order)
    stack = [(tuple[int, ...](), 0, everything, order)]
    while stack:
        checkpoint()
        points, petals, like_centre, candidates = stack[-1]
        if len(points) + len(set(map(chain.__getitem__, candidates))) <= record:
            stack.pop()
            continue
        points = (*points, candidates.pop())
        kept = agreeing[points[-1]]
        petals, like_centre = (petals & kept) | (like_centre & ~kept), like_centre & kept
        if len(points) > record:
            record = len(points)
            yield points, petals
        if len(points) + like_centre.bit_count() - 1 <= record:
            continue
        # A further point needs a petal of its own, and must leave one to each point so far.
        candidates = [x for x in candidates if like_centre & agreeing[x] != like_centre]
        if any(petals & agreeing[x] != petals for x in candidates):
            for point in points:
                if len(points) + len(candidates) <= record:
                    break
                checkpoint()
                own = petals ^ (petals & agreeing[point])
                candidates = [x for x in candidates if own & agreeing[x]]
        stack.append((points, petals, like_centre, candidates))


def _chains(agreeing: list[int], growing: list[int]) -> dict[int, int]:
    """A chain number for each point. The sets of one chain are nested, so a star has at most one point of it."""
    tops: list[int] = []
    chain = {}
    for x in growing:
        checkpoint()
        chain[x] = next((i for i, top in enumerate(tops) if top & agreeing[x] == top), len(tops))
        tops[chain[x] : chain[x] + 1] = [agreeing[x]]
    return chain
