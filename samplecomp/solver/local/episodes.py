"""The local search on a tight problem: short episodes, each from the best predictors of a good one before it.

Left alone, the search settles on a nearly perfect scheme with a few flaws, and its weights then hold it there. An
episode forgets most of the weights, which loosens the scheme just enough for it to settle differently.
"""

from collections.abc import Iterator

import numpy as np

from samplecomp.solver.local.listed_search import ListedSearch

_WORK_PER_SAMPLE, _LEAST_WORK = 700, 3_000_000
_LOOKS = 200
_SHORTEST_SLICE, LONGEST_SLICE = 1_000_000, 4_000_000
_KEPT_WEIGHT = 0.3
_TOLERATED_EXCESS = 2
"""An episode that ends only this much worse is still the start of the next."""


def episode_length(search: ListedSearch) -> int:
    return max(_LEAST_WORK, _WORK_PER_SAMPLE * search.n_samples)


def in_episodes(search: ListedSearch) -> Iterator[float]:
    """After each slice of work, yield the fewest uncovered samples of its episode so far, until that is 0."""
    length, accepted, reported = episode_length(search), np.inf, search.work_done
    while True:
        fewest, best, end = np.inf, search.held_predictors(), search.work_done + length
        while search.work_done < end:
            if search.improve(min(length // _LOOKS, LONGEST_SLICE)):
                yield 0
                return
            # At first the search is still near where it began, and going back there would change nothing.
            if end - search.work_done < length * 2 / 3 and (uncovered := max(1, search.n_uncovered())) < fewest:
                fewest, best = uncovered, search.held_predictors()
            if search.work_done > reported + _SHORTEST_SLICE:
                reported = search.work_done
                yield fewest
        if fewest <= accepted + _TOLERATED_EXCESS:
            accepted, predictors, raised = fewest, best, ((search.weights() - 1) * _KEPT_WEIGHT).astype(np.int64)
        search.restart(predictors, raised)
