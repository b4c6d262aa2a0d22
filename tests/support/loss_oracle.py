"""The least size under a loss, written from the definitions alone: every sample, every message, every predictor."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, count, permutations, product

from pysat.solvers import Solver


def labels_of(concepts, kind):
    grid = {Fraction(step, kind.grid) for step in range(kind.grid + 1)} if kind.grid else set()
    return sorted(set(map(Fraction, concepts.labels)) | grid)


def samples_of(concepts, kind):
    pairs = list(product(range(concepts.n_points), labels_of(concepts, kind)))
    if kind.loss is None:
        return [sample for n in range((kind.max_sample or len(pairs)) + 1) for sample in combinations(pairs, n)]
    multisets = [s for n in range(1, kind.max_sample + 1) for s in combinations_with_replacement(pairs, n)]
    rows = concepts.rows()
    return [s for s in multisets if kind.agnostic or any(all(row[x] == y for x, y in s) for row in rows)]


def loss_of(kind, predictor, sample):
    if any(predictor[x] == "*" for x, _ in sample):
        return float("inf")
    errors = [abs(predictor[x] - y) for x, y in sample]
    return max(errors, default=0) if kind.loss is None else sum(e**kind.loss for e in errors) / Fraction(len(errors))


def most_loss(concepts, kind, sample):
    return kind.epsilon + (min(loss_of(kind, row, sample) for row in concepts.rows()) if kind.agnostic else 0)


def predictors_of(concepts, kind):
    """A real predictor may be raised until it is at the top of some example's window, so those values will do."""
    if kind.proper:
        return concepts.rows()
    labels = labels_of(concepts, kind)
    if kind.loss is None:
        radii = {abs(a - b) + kind.epsilon for a in labels for b in labels}
        labels = {min(y + radius, labels[-1]) for y in labels for radius in radii}
    return list(product(sorted(labels), repeat=concepts.n_points))


def messages_of(kind, sample, size):
    items = sorted({example if kind.labelled else example[0] for example in sample})
    for n in range(size + 1):
        kept = product(items, repeat=n) if kind.repeats else (permutations if kind.ordered else combinations)(items, n)
        lengths = range(size - n + 1) if kind.count_bits else [kind.bits]
        yield from product(kept, ["".join(bits) for length in lengths for bits in product("01", repeat=length)])


def least_size(concepts, kind):
    """None if no size is enough."""
    samples, predictors = samples_of(concepts, kind), predictors_of(concepts, kind)
    limits = {sample: most_loss(concepts, kind, sample) for sample in samples}
    good = {s: [h for h in predictors if loss_of(kind, h, s) <= limits[s]] for s in samples}
    sizes = count() if kind.count_bits or kind.repeats else range(max(map(len, samples), default=0) + 1)
    return next((size for size in sizes if _exists(kind, good, size)), None)


def _exists(kind, good, size):
    decodes, numbers = {}, count(1)
    with Solver("cadical195") as solver:
        for sample, predictors in good.items():
            choices = []
            for message, predictor in product(messages_of(kind, sample, size), predictors):
                known = decodes.setdefault(message, {})
                choices.append(known.get(predictor) or known.setdefault(predictor, next(numbers)))
            solver.add_clause(choices)
        for known in decodes.values():
            for one, other in combinations(known.values(), 2):
                solver.add_clause([-one, -other])
        return solver.solve()
