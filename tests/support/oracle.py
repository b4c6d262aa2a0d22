"""Sample compression by brute force, written from the definitions. It imports nothing from the package.

A class is a list of rows with `*` for undefined, a sample is a frozenset of (point, label) pairs, and a kind is any
object with the fields of `Kind`. A set of predictors is a bit mask over `Question.predictors`.
"""

from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement, count, permutations, product

from pysat.formula import IDPool
from pysat.solvers import Solver


class Undecided(Exception):
    """The search used up its budget."""


def subsets(items, most=None):
    items = sorted(items)
    sizes = range(len(items) + 1 if most is None else min(most, len(items)) + 1)
    return [frozenset(chosen) for size in sizes for chosen in combinations(items, size)]


def between(kept, sample):
    return [kept | more for more in subsets(sample - kept)]


class Question:
    def __init__(self, rows, kind, perturbations=None):
        self.rows = sorted(set(map(tuple, rows)), key=repr)
        self.kind = kind
        self.n = len(self.rows[0])
        self.perturbations = perturbations or [[x] for x in range(self.n)]
        used = {y for row in self.rows for y in row} - {"*"}
        self.labels = sorted(used, key=lambda y: (isinstance(y, str), y))

    def examples_of(self, row):
        constant = [x for x in range(self.n) if all(row[z] == row[x] for z in self.perturbations[x])]
        return frozenset((x, row[x]) for x in constant if row[x] != "*")

    @cached_property
    def samples(self):
        found = {sample for row in self.rows for sample in subsets(self.examples_of(row), self.kind.max_sample)}
        return sorted(found, key=lambda sample: (-len(sample), repr(sorted(sample))))

    def realizable(self, sample):
        return any(sample <= self.examples_of(row) for row in self.rows)

    def is_right(self, predictor, sample):
        if self.kind.epsilon is None:
            return all(predictor[z] == y for x, y in sample for z in self.perturbations[x])
        return all(not isinstance(predictor[x], str) and abs(predictor[x] - y) <= self.kind.epsilon for x, y in sample)

    @cached_property
    def predictors(self):
        if self.kind.proper:
            return self.rows
        if self.kind.majority:
            juries = (
                jury for v in range(self.kind.majority) for jury in combinations_with_replacement(self.rows, v + 1)
            )
            return sorted({tuple(max(self.labels, key=votes.count) for votes in zip(*j, strict=True)) for j in juries})
        # Intervals that share a point share the largest of their left ends.
        values = [y - self.kind.epsilon for y in self.labels] if self.kind.epsilon else self.labels
        return list(product(values or [0], repeat=self.n))

    @cached_property
    def right_on(self):
        return {s: sum(1 << i for i, h in enumerate(self.predictors) if self.is_right(h, s)) for s in self.samples}

    def messages(self, kept, size):
        """Everything that the decoder may see when these examples are kept."""
        seen = sorted(kept) if self.kind.labelled else sorted(x for x, _ in kept)
        orders = permutations(seen) if self.kind.ordered else [tuple(seen)]
        if self.kind.repeats:
            sequences = (order for length in range(size + 1) for order in product(seen, repeat=length))
            orders = [order for order in sequences if set(order) == set(seen)]
        return [(order, bits) for order in orders for bits in self.strings(size - len(order))]

    def strings(self, room):
        lengths = range(room + 1) if self.kind.count_bits else [self.kind.bits]
        return ["".join(bits) for length in lengths for bits in product("01", repeat=length)]

    def choices(self, size):
        return {s: [(kept, self.messages(kept, size)) for kept in subsets(s, size)] for s in self.samples}

    def backtrack(self, size, budget=10**9):
        """Whether a scheme exists: try every compressor, and keep for each message the predictors still possible."""
        choices, everything, steps = self.choices(size), (1 << len(self.predictors)) - 1, count()

        def moves(sample, sent, possible):
            for kept, messages in choices[sample]:
                forced = between(kept, sample) if self.kind.stable else [sample]
                unused = [m for m in messages if m not in possible]  # These differ in name only, so one will do.
                for m in [m for m in messages if m in possible] + unused[:1]:
                    left = possible.get(m, everything) & self.right_on[sample]
                    if left and all(sent.get(t, m) == m for t in forced):
                        yield m, left, forced

        def extend(sent, possible):
            if next(steps) > budget:
                raise Undecided
            waiting = [(list(moves(s, sent, possible)), s) for s in self.samples if s not in sent]
            if not waiting:
                return True
            options, _ = min(waiting, key=lambda pair: len(pair[0]))
            return any(extend(sent | dict.fromkeys(ts, m), possible | {m: left}) for m, left, ts in options)

        return extend({}, {})

    def satisfiable(self, size, budget=10**9):
        """The same question as a formula: each sample sends a message, and each message rules predictors out."""
        variable, everyone = IDPool().id, range(len(self.predictors))
        with Solver(name="cadical195") as solver:
            messages = set()
            for sample, choices in self.choices(size).items():
                sends = [(kept, m) for kept, slots in choices for m in slots]
                solver.add_clause([variable((sample, m)) for _, m in sends])
                for kept, m in sends:
                    messages.add(m)
                    for example in sample:
                        solver.add_clause([-variable((sample, m)), variable(("right", m, example))])
                        if self.kind.stable and example not in kept:
                            solver.add_clause([-variable((sample, m)), variable((sample - {example}, m))])
                if self.kind.stable:
                    for (_, m), (_, other) in combinations(sends, 2):
                        solver.add_clause([-variable((sample, m)), -variable((sample, other))])
            for m in sorted(messages, key=repr):
                solver.add_clause([variable((m, h)) for h in everyone])
                for single in (s for s in self.samples if len(s) == 1):
                    for h in (h for h in everyone if not self.right_on[single] >> h & 1):
                        solver.add_clause([-variable(("right", m, *single)), -variable((m, h))])
            solver.conf_budget(budget)
            if (verdict := solver.solve_limited()) is None:
                raise Undecided
            return verdict

    def exists(self, size, budget=10**9):
        try:
            return self.backtrack(size, budget=2 * len(self.samples)) if self.n <= 3 else self.satisfiable(size, budget)
        except Undecided:
            return self.satisfiable(size, budget)

    def least_size(self, exists=None):
        """None when no size is enough."""
        sizes = count() if self.kind.count_bits or self.kind.repeats else range(self.n + 1)
        return next(filter(exists or self.exists, sizes), None)

    def decoders(self, size):
        """Every valid decoder of a kind that is not stable, as a map from the messages in use to predictors."""
        options = {s: [m for _, slots in choices for m in slots] for s, choices in self.choices(size).items()}
        messages = sorted({m for usable in options.values() for m in usable}, key=repr)
        for picks in product([None, *range(len(self.predictors))], repeat=len(messages)):
            decoder = {m: h for m, h in zip(messages, picks, strict=True) if h is not None}
            if all(any(self.right_on[s] >> decoder[m] & 1 for m in options[s] if m in decoder) for s in options):
                yield decoder

    def fault(self, table, size):
        """What is wrong with the saved `table` as a scheme of this size, or None."""
        rows = [_Row(row, self.kind) for row in table]
        if len({(row.kept, row.bits) for row in rows}) < len(rows):
            return "a message has two rows"
        for row in rows:
            repeats_a_point = len(set(row.points)) < len(set(row.kept) if self.kind.repeats else row.points)
            if repeats_a_point or not set(row.points) <= set(range(self.n)):
                return "a row keeps no set of points"
            if set(row.bits) - set("01") or (not self.kind.count_bits and len(row.bits) != self.kind.bits):
                return "a row has the wrong bits"
            if len(row.kept) + self.kind.count_bits * len(row.bits) > size:
                return "a row is too large"
            if len(row.predicts) != self.n:
                return "a row does not predict every point"
            if (self.kind.proper or self.kind.majority) and row.predicts not in self.predictors:
                return "a predictor is not admissible"
            if "*" in row.predicts and not self.kind.proper:
                return "a predictor is undefined somewhere"
            if not all(self.realizable(s) and row.fits(s) and self.is_right(row.predicts, s) for s in row.serves):
                return "a row lists a sample that cannot use it"
        for sample in self.samples if self.kind.stable else ():
            if sum(row.fits(sample) and any(sample <= served for served in row.serves) for row in rows) != 1:
                return f"{sorted(sample)} does not lie in exactly one row"
        return next((f"{sorted(sample)} has no message" for sample in self.unserved(table)), None)

    def unserved(self, table):
        rows = [_Row(row, self.kind) for row in table]
        return [s for s in self.samples if not any(row.fits(s) and self.is_right(row.predicts, s) for row in rows)]


def read_label(written):
    try:
        return Fraction(written) if isinstance(written, str) else written
    except ValueError:
        return written


class _Row:
    def __init__(self, row, kind):
        kept = [(item[0], read_label(item[1])) if kind.labelled else (item,) for item in row["kept"]]
        self.kept = tuple(kept) if kind.ordered else frozenset(kept)
        self.points = [item[0] for item in kept]
        self.labelled, self.bits = kind.labelled, row["bits"]
        self.predicts = tuple(map(read_label, row["predicts"]))
        self.serves = [{(x, read_label(y)) for x, y in sample} for sample in row.get("serves") or []]

    def fits(self, sample):
        return sample.issuperset(self.kept) if self.labelled else {x for x, _ in sample}.issuperset(self.points)
