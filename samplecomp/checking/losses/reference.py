"""The reference encoding under a loss. It is frozen, since stored proofs refute exactly these clauses.

A predictor makes a few *choices*, each among some options: a value at each point, or if proper just one, of a concept.
On a sample each option has a cost, and the predictor serves the sample just when its costs add up to at most a budget.

The variables say "this message takes this option" and "this sample uses this message". A scheme satisfies the clauses:

1. A message takes at most one option in each choice.
2. A sample uses one of the messages that it can form.
3. Give each choice a floor, so that the floors add up to more than the sample's budget. Then a message that the sample
   uses takes some option that costs less than its floor.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, count, pairwise

import numpy as np

from samplecomp.checking.definitions import require, slots
from samplecomp.checking.losses.samples import Losses
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import LossRefutation, LossSample
from samplecomp.core.kind import Kind
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory

Costs = dict[int, list[int]]
"""For each choice that bears on a sample, the cost of each option."""
_BYTES_PER_LITERAL = 80
_MOST_CHOICES = 100


def loss_clauses(
    concepts: ConceptClass,
    kind: Kind,
    refutation: LossRefutation,
    meanings: dict[int, tuple[object, ...]] | None = None,
) -> list[list[int]]:
    """`meanings`, if given, is filled with what the variables stand for."""
    require(kind.weighs_errors, "loss-refutation evidence needs a loss, or agnostic regression")
    losses, variables = Losses(concepts, kind), count(1)
    clauses: list[list[int]] = []
    takes: dict[tuple[object, int], list[int]] = {}
    n_literals = 0
    for sample, (costs, budget) in zip(refutation.samples, _priced(losses, refutation.samples), strict=True):
        cheaper = cheaper_options(tuple(map(tuple, costs.values())), budget)
        n_options, uses = sum(map(len, costs.values())), []
        for message in _messages(concepts, kind, sample, refutation.refutes):
            checkpoint()
            n_literals += sum(map(len, cheaper)) + len(cheaper) + n_options
            require_memory(n_literals * _BYTES_PER_LITERAL, "the reference encoding")
            for choice, options in costs.items():
                if (message, choice) not in takes:
                    takes[message, choice] = [next(variables) for _ in options]
                    clauses += _at_most_one(takes[message, choice], variables)
            taken = [variable for choice in costs for variable in takes[message, choice]]
            uses.append(next(variables))
            if meanings is not None:
                meanings[uses[-1]] = "uses", sample, message
            clauses += [[-uses[-1], *[taken[option] for option in options]] for options in cheaper]
        clauses.append(uses)
    if meanings is not None:
        meanings |= {v: ("takes", *key, option) for key, each in takes.items() for option, v in enumerate(each)}
    return clauses


def _messages(concepts: ConceptClass, kind: Kind, sample: LossSample, size: int) -> Iterator[object]:
    """A kept set needs no more slots than there are concepts, since the best concept serves every sample."""
    offered = sorted(set(zip(sample.points, sample.labels, strict=True)) if kind.labelled else set(sample.points))
    for n_kept in range(min(size, len(offered)) + 1):
        n_slots = slots(concepts, kind, n_kept, size)
        yield from ((kept, slot) for kept in combinations(offered, n_kept) for slot in range(n_slots))


def _at_most_one(literals: list[int], variables: Iterator[int]) -> list[list[int]]:
    """`seen[i]` holds once one of the first i + 1 literals does."""
    seen = [next(variables) for _ in literals[1:]]
    clauses = [[-literal, flag] for literal, flag in zip(literals, seen, strict=False)]
    clauses += [[-flag, later] for flag, later in pairwise(seen)]
    return clauses + [[-flag, -literal] for flag, literal in zip(seen, literals[1:], strict=True)]


def _priced(losses: Losses, samples: tuple[LossSample, ...]) -> list[tuple[Costs, int]]:
    """The costs and the budget of each sample."""
    concepts, kind = losses.concepts, losses.kind
    labels = [losses.whole(label) for label in losses.labels]
    priced: list[tuple[Costs, int]] = []
    windows: list[dict[int, tuple[int, int]]] = []
    for sample in samples:
        checkpoint()
        _require_a_sample(losses, sample)
        examples = np.array(sample.points, int) * len(labels) + np.array(sample.labels, int)
        totals = losses.combine.reduce(losses.concept_errors[:, examples], axis=1, initial=0).tolist()
        require(kind.agnostic or min(totals) == 0, f"no concept of {concepts.name} gets a listed sample right")
        budget = min(totals) + losses.allowance(len(examples))
        given: dict[int, list[int]] = {}
        for x, label in zip(sample.points, sample.labels, strict=True):
            given.setdefault(x, []).append(labels[label])
        if kind.proper:
            priced.append(({0: [int(total > budget) for total in totals]}, 0))
        elif kind.loss:
            costs = {x: [sum(abs(v - y) ** kind.loss for y in ys) for v in labels] for x, ys in given.items()}
            priced.append((costs, budget))
        else:
            windows.append({x: (max(ys) - budget, min(ys) + budget) for x, ys in given.items()})
    return priced or _priced_windows(windows)


def _priced_windows(windows: list[dict[int, tuple[int, int]]]) -> list[tuple[Costs, int]]:
    """Under the sup loss a predictor must lie in a window at each point of a sample.

    It may be any real number. But it leaves no window when it is lowered to the nearest lower end of one, so those
    ends are options enough.
    """
    lows = sorted({low for sample in windows for low, _ in sample.values()})
    require_memory(len(lows) * sum(map(len, windows)) * _BYTES_PER_LITERAL, "the reference encoding")
    return [
        ({x: [int(not low <= value <= high) for value in lows] for x, (low, high) in sample.items()}, 0)
        for sample in windows
    ]


def _require_a_sample(losses: Losses, sample: LossSample) -> None:
    kind, length = losses.kind, len(sample.points)
    require(len(sample.labels) == length, "a listed sample does not have one label per point")
    require(all(0 <= x < losses.concepts.n_points for x in sample.points), "a listed sample has an unknown point")
    require(all(0 <= y < len(losses.labels) for y in sample.labels), "a listed sample has an unknown label")
    require(length <= (kind.max_sample or length), f"a listed sample has over {kind.max_sample} examples")
    require(length or not kind.loss, "a listed sample is empty, and so has no mean loss")


def cheaper_options(costs: tuple[tuple[int, ...], ...], budget: int) -> list[list[int]]:
    """For each least way to set floors over the budget, the options below their floor, numbered across the choices.

    >>> cheaper_options(((0, 1, 2), (1, 0, 1)), 1)
    [[0, 4], [0, 1]]
    """
    if len(costs) > _MOST_CHOICES:
        raise TooLargeError(f"a sample in a proof may have at most {_MOST_CHOICES} points")
    options = [(choice, cost) for choice, each in enumerate(costs) for cost in each]
    return [
        [number for number, (choice, cost) in enumerate(options) if cost < floors[choice]]
        for floors in _least_floors(tuple(tuple(sorted(set(each))) for each in costs), budget)
    ]


@lru_cache(maxsize=4096)
def _least_floors(levels: tuple[tuple[int, ...], ...], budget: int) -> list[tuple[int, ...]]:
    """The ways to take one of each choice's levels that add up to over the budget, where none could be lower."""
    checkpoint()
    if sum(each[0] for each in levels) > budget:
        return [tuple(each[0] for each in levels)]
    if sum(each[-1] for each in levels) <= budget:
        return []
    found: list[tuple[int, ...]] = []
    for rank, floor in enumerate(levels[0]):
        others = _least_floors(levels[1:], budget - floor)
        found += [(floor, *rest) for rest in others if not rank or levels[0][rank - 1] + sum(rest) <= budget]
        require_memory(len(found) * len(levels) * 10 * _BYTES_PER_LITERAL, "the clauses of one sample")
    return found
