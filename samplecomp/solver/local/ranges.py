"""The local search on ranges, which goes below the size of any peeling on classes of any width.

A complete peeling cuts all samples into ranges, one for each peeled set. Covering the ranges with smaller messages
covers every sample, and the peeled sets become the triggers that prove it. A range that stays heavy is split on one
example e, by putting its set plus e just before it in the order. A failure here proves nothing.
"""

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.schemes.peeling.examples import sorted_sets
from samplecomp.schemes.triggered import plainest
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.local.attacks import MICROSECONDS_PER_PAIR, SPLIT_SHARE, WORK_PER_PAIR, run
from samplecomp.solver.local.pooled_search import PooledSearch
from samplecomp.solver.scheduler import Cost

_MOST_GAIN = 3
"""Ranges are not tried at sizes farther than this below the peeling's."""
_MOST_UNPRUNED = 300_000
"""The sets that a peeling does not need still cut the samples finer, which helps until they are too many."""


def range_attack(target: Target) -> Steps:
    work, peeling = target.work, target.work.peeling
    if not (yield from work.peel_up_to(target.size + _MOST_GAIN)) or not (yield from target.searchable()):
        return
    search = PooledSearch(work.examples, target.messages, work.seed)
    rng = np.random.default_rng(work.rng("ranges").getrandbits(64))
    triggers = peeling.peeled()[0]
    if len(triggers) > _MOST_UNPRUNED:
        triggers = peeling.peeled(only_needed=True)[0]
    weights = np.ones(len(triggers), np.int64)
    while True:
        n_pairs = target.messages.pair_count((triggers >= 0).sum(axis=1))
        yield Cost(n_pairs * MICROSECONDS_PER_PAIR + len(triggers) * (1 + work.examples.index.spaces.size / 20_000))
        search.enter(triggers, work.examples.ranges(triggers), weights)
        left = yield from run(search, 500_000, 1_000_000 + WORK_PER_PAIR * n_pairs)
        if not left:
            yield Found(plainest(search.scheme(with_triggers=True)), "local search on ranges")
            return
        triggers, weights = _split(search, triggers, rng)


def _split(search: PooledSearch, triggers: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Split the heaviest ranges, each on a random example that its nearest message misses."""
    heavy = np.sort(search.heaviest(50 + int(SPLIT_SHARE * len(triggers))))
    options = unpack_words(search.doubtful_examples(heavy), len(search.examples))
    heavy, options = heavy[options.any(axis=1)], options[options.any(axis=1)]
    added = np.argmax(options * rng.uniform(1, 2, options.shape), axis=1)
    larger = sorted_sets(triggers, np.column_stack([triggers[heavy], added]))
    order = np.insert(np.arange(len(triggers)), heavy, len(triggers) + np.arange(len(heavy)))
    weights = search.weights()
    weights[heavy] = (weights[heavy] + 1) // 2
    return larger[order], np.append(weights, weights[heavy])[order]
