"""Schemes under a rule, and the leanest schemes, by trying every compressor. It imports nothing from the package.

Unlike the plain oracle, it takes no two messages to be alike, and lets a real prediction lie anywhere that matters.
"""

from functools import cached_property
from itertools import product

from oracle import Question, between


class RuledQuestion(Question):
    """`fixed` maps a message to values by point. `banned` holds messages, and `never_keep` labels."""

    def __init__(self, case, size, fixed=(), banned=(), never_keep=()):
        super().__init__(case.rows, case.kind, case.perturbations)
        self.labels = list(case.concepts.labels)
        self.size, self.fixed, self.banned, self.never_keep = size, dict(fixed), set(banned), set(never_keep)

    @cached_property
    def values(self):
        if self.kind.epsilon is None or self.kind.proper:
            return [*self.labels, *["*"] * self.kind.proper]
        ends = {y + sign * self.kind.epsilon for y in self.labels for sign in (-1, 1)}
        return sorted({*ends, max(ends) + 1, *(v for entries in self.fixed.values() for v in entries.values())})

    @cached_property
    def predictors(self):
        if self.kind.proper or self.kind.majority:
            return Question.predictors.func(self)
        return list(product(self.values, repeat=self.n))

    @cached_property
    def options(self):
        """For each sample, the messages that it may send, each with the examples that it keeps."""
        return {
            sample: [
                (m, kept)
                for kept, messages in choices
                for m in messages
                if m not in self.banned and not any(y in self.never_keep for _, y in kept)
            ]
            for sample, choices in self.choices(self.size).items()
        }

    @cached_property
    def every_message(self):
        return sorted({m for choices in self.choices(self.size).values() for _, ms in choices for m in ms}, key=repr)

    def saying(self, entries):
        return sum(1 << i for i, h in enumerate(self.predictors) if all(h[x] == v for x, v in entries.items()))

    def completes(self, samples=None, narrowed=(), most_messages=None):
        """Whether these samples can all be served. `narrowed` maps messages to the predictors left to them."""
        samples = self.samples if samples is None else [frozenset(sample) for sample in samples]
        start = {m: self.saying(self.fixed.get(m, {})) & dict(narrowed).get(m, -1) for m in self.every_message}

        def moves(sample, sent, possible):
            for m, kept in self.options[sample]:
                along = between(kept, sample) if self.kind.stable else [sample]
                left = possible[m] & self.right_on[sample]
                fits = most_messages is None or len({*sent.values(), m}) <= most_messages
                if left and fits and all(sent.get(t, m) == m for t in along):
                    yield m, left, along

        def extend(sent, possible):
            waiting = [list(moves(s, sent, possible)) for s in samples if s not in sent]
            if not waiting:
                return True
            options = min(waiting, key=len)
            return any(extend(sent | dict.fromkeys(ts, m), possible | {m: left}) for m, left, ts in options)

        return extend({}, start)

    def forced(self):
        """For each message that every completion sends, the values that they all give it."""
        needed = [m for m in self.every_message if not self.completes(narrowed={m: 0})]
        return {m: {x: vs[0] for x in range(self.n) if len(vs := self._values_at(m, x)) == 1} for m in needed}

    def _values_at(self, m, x):
        return [v for v in self.values if self.completes(narrowed={m: self.saying({x: v})})]
