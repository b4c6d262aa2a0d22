"""When a construction is as small as a searched table, it is the better answer: it comes with a rule."""

import math
from collections.abc import Iterator

from samplecomp.checking.results import with_scheme
from samplecomp.core.kind import BY_EXAMPLE
from samplecomp.core.result import Result
from samplecomp.core.table import TableScheme
from samplecomp.runtime.bitsets import floor_log2
from samplecomp.runtime.limits import until_stopped
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.schemes.constructions.starting import starting_schemes

_MOST_CELLS = 20_000
"""On a larger class, building and checking a construction takes about as long as the search did."""


def with_rule_if_tied(result: Result) -> Result:
    """`result` with a construction's table in place of a searched one of the same size, if one is quickly had."""
    if not isinstance(result.scheme, TableScheme) or result.method in CONSTRUCTIONS:
        return result
    return with_rule_of_size(result, result.scheme.size)


def with_rule_of_size(result: Result, size: int) -> Result:
    """`result` with a construction's table of at most this size, or as it is. Most classes need only a glance."""
    concepts = result.concepts
    if result.kind.features not in BY_EXAMPLE or not concepts.listable or concepts.table.size > _MOST_CELLS:
        return result
    if names := set(_likely_ties(result, size)):
        with until_stopped():
            for name, scheme in starting_schemes(concepts, result.kind, lambda: size + 1, only=names):
                if isinstance(scheme, TableScheme):
                    return with_scheme(result, scheme, name)
    return result


def _likely_ties(result: Result, size: int) -> Iterator[str]:
    """The constructions that may have this size, by tests that build nothing."""
    concepts, kind = result.concepts, result.kind
    n_concepts, table = concepts.n_concepts, concepts.table
    if n_concepts <= 1 << (size if kind.count_bits else kind.bits):
        yield "row-number"
    if floor_log2(n_concepts) <= size:
        yield from ("halving", "mistake-halving")
    if concepts.is_partial or concepts.is_robust:
        return
    if size == 1 and n_concepts <= 1 + concepts.n_points * (len(concepts.labels) - 1):
        yield "dimension-one"
    if concepts.is_binary and n_concepts == sum(math.comb(concepts.n_points, kept) for kept in range(size + 1)):
        yield "maximum"
    if kind.labelled and (table[:, 1:] != table[:, :-1]).sum(axis=1).max() < size:
        yield "piecewise"
