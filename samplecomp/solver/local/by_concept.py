"""The local search on ranges within single concepts, for proper and majority schemes on wide classes.

Give each sample to the first concept that offers it. A sample of concept c then holds a *witness* against each earlier
concept: an example of c that the other lacks. So the samples of c fall into ranges, by their first witness against one
earlier concept after another, and c itself is right on every such range. A few witnesses are enough to name c, where a
peeling would need one against every rival. The checker finds the same cases again.
"""

import numpy as np

from samplecomp.core.example_index import slices
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack_words, unpack_words
from samplecomp.schemes.peeling.examples import Examples, sorted_sets
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.local.attacks import MICROSECONDS_PER_PAIR, SPLIT_SHARE, WORK_PER_PAIR, run
from samplecomp.solver.local.pooled_search import PooledSearch
from samplecomp.solver.scheduler import Cost

_MOST_PAIRS = 15_000_000
"""Of a range and a message. A search that has split this far is unlikely to succeed, and takes over a gigabyte."""
_WORDS_PER_CHUNK = 1 << 18


def concept_attack(target: Target) -> Steps:
    examples = target.work.examples
    if not (yield from target.searchable()):
        return
    search = PooledSearch(examples, target.messages, target.work.seed)
    concepts = examples.as_sets(target.problem.maximal)[1]
    owners, small, large = np.arange(len(concepts)), np.zeros((len(concepts), 0), np.int32), concepts
    weights = np.ones(len(concepts), np.int64)
    while True:
        n_pairs = target.messages.pair_count((small >= 0).sum(axis=1))
        if n_pairs > _MOST_PAIRS:
            return
        yield Cost(n_pairs * MICROSECONDS_PER_PAIR)
        search.enter(small, large, weights)
        left = yield from run(search, 100_000, 100_000 + WORK_PER_PAIR * n_pairs)
        if not left:
            yield Found(search.scheme(with_triggers=False), "local search, concept by concept")
            return
        heavy, weights = search.heaviest(50 + int(max(left, SPLIT_SHARE * len(small)))), search.weights()
        yield Cost(len(heavy) * concepts.size / 100)
        own = examples.as_sets(examples.as_digits(small[heavy]))[1]
        witnesses, has_rival = _fewest_witnesses(concepts, owners[heavy], own, large[heavy])
        # With no earlier concept left, the range is split on what its nearest message misses, and the rest stays.
        witnesses[~has_rival] = search.doubtful_examples(heavy[~has_rival])
        large = large.copy()
        parents, added, narrowed = _by_first_witness(examples, large[heavy], witnesses)
        large[heavy] &= ~witnesses
        stays = np.ones(len(small), bool)
        stays[heavy[has_rival]] = False
        parents = heavy[parents]
        small = sorted_sets(small[stays], np.column_stack([small[parents], added]))
        large, owners = np.vstack([large[stays], narrowed]), np.append(owners[stays], owners[parents])
        weights = np.append(weights[stays], np.ones(len(parents), np.int64))


def _fewest_witnesses(concepts: Array, owners: Array, own: Array, large: Array) -> tuple[Array, Array]:
    """For each range, the witnesses against the nearest earlier concept that offers its small set, if there is one."""
    witnesses, has_rival = np.zeros_like(large), np.zeros(len(large), bool)
    for some in slices(len(large), _WORDS_PER_CHUNK // concepts.size):
        rivals = ~(own[some, None] & ~concepts).any(axis=2) & (np.arange(len(concepts)) < owners[some, None])
        counts = np.bitwise_count(large[some, None] & ~concepts).sum(axis=2, dtype=np.int32)
        nearest = np.where(rivals, counts, np.iinfo(np.int32).max).argmin(axis=1)
        witnesses[some], has_rival[some] = large[some] & ~concepts[nearest], rivals.any(axis=1)
    return witnesses, has_rival


def _by_first_witness(examples: Examples, large: Array, witnesses: Array) -> tuple[Array, Array, Array]:
    """One case per witness: the range that it comes from, the witness, and the large set without earlier witnesses."""
    parents, added = np.nonzero(unpack_words(witnesses, len(examples)))
    before = pack_words(np.tri(len(examples), k=-1, dtype=bool))
    return parents, added, large[parents] & ~(witnesses[parents] & before[added])
