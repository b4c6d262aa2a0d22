"""The constraints that a scheme of a given size meets, one family per method."""

from typing import NamedTuple

import numpy as np

from samplecomp.backends.formula import TRUE, Formula, padded
from samplecomp.core.table import Served, TableScheme
from samplecomp.encodings.decoding import to_scheme
from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory

_BYTES_PER_CLAUSE = 150
_CLAUSES_PER_BATCH = 2_000_000


class Uses(NamedTuple):
    """`literal[i]` says that the sample at position `sample[i]` uses `message[i]`."""

    sample: Array
    message: Array
    literal: Array


class Constraints:
    """A formula that starts with a predictor for each message. `serve` then adds the samples.

    The literal `predicts[m, x, d]` says that message m predicts digit d at point x, and `right[m, x, d]` that it is
    right on the example (x, d). The two differ only under a tolerance or perturbation sets, and on kept examples.

    `classes` imposes a symmetry. It gives a number to each entry of `predicts`, and entries with equal numbers share a
    variable. Where the symmetry allows no digit at a point, the predictor has none.
    """

    def __init__(self, problem: Problem, messages: Messages, classes: Array | None = None) -> None:
        self.problem, self.messages, self.formula = problem, messages, Formula()
        cells = len(messages) * problem.n_points * problem.radix
        per_cell = 3 + (len(problem.admissible) if problem.restricted else problem.radix * bool(problem.shift))
        require_memory(cells * per_cell * _BYTES_PER_CLAUSE, f"encoding {len(messages):,} messages")
        self.predicts = self._one_digit_per_point(classes)
        self.right = self._right_on_examples()
        self._keep_kept_examples_right()
        self.picks = self._pick_admissible() if problem.restricted else None
        self._served: tuple[Array, Uses] | None = None

    def _one_digit_per_point(self, classes: Array | None) -> Array:
        problem, formula = self.problem, self.formula
        shape = (len(self.messages), problem.n_points, problem.radix)
        may_abstain = problem.kind.proper and problem.concepts.is_partial
        if problem.radix == 2 and problem.choices.min(initial=0) >= 0 and not may_abstain:
            if classes is None:
                ones = formula.new_variables(*shape[:2])
                return np.stack([-ones, ones], axis=2)
            pairs, number = np.unique(classes.min(axis=2), return_inverse=True)
            signs = np.sign(classes - classes[:, :, ::-1])
            return np.where(signs, signs * formula.new_variables(len(pairs))[number, None], -TRUE).astype(np.int32)
        exists = np.broadcast_to(problem.choices >= 0, shape)
        predicts = np.zeros(shape, np.int32)
        cells, number = np.unique(np.flatnonzero(exists) if classes is None else classes[exists], return_inverse=True)
        predicts[exists] = formula.new_variables(len(cells))[number]
        formula.add_at_most(predicts.reshape(-1, problem.radix), 1)
        if classes is None and not may_abstain:
            formula.add_clauses(predicts.reshape(-1, problem.radix))
        return predicts

    def _right_on_examples(self) -> Array:
        problem, formula = self.problem, self.formula
        if not (problem.concepts.is_robust or problem.kind.tolerance):
            return self.predicts
        right = self.predicts.copy()
        for x, digit in np.argwhere(problem.offered).tolist():
            checkpoint()
            window = slice(problem.least[x, digit], problem.most[x, digit] + 1)
            if len(problem.neighbours[x]) > 1 or window.stop - window.start > 1:
                right[:, x, digit] = formula.new_variables(len(right))
                for z in problem.neighbours[x]:
                    formula.add_clauses(np.column_stack([-right[:, x, digit], self.predicts[:, z, window]]))
            # Implied, but it lets propagation see that two windows are disjoint.
            apart = problem.most[x, :digit] < window.start
            if problem.kind.tolerance and apart.any():
                formula.add_implications(right[:, x, digit, None], -right[:, x, :digit][:, apart])
        return right

    def _keep_kept_examples_right(self) -> None:
        """A labelled message that is wrong on a kept example serves no sample, so require it to be right there."""
        if self.problem.kind.labelled:
            tokens = self.messages.kept[self.messages.set_of]
            cells = (np.nonzero(tokens >= 0)[0], *np.divmod(tokens[tokens >= 0], self.problem.radix))
            self.formula.add_clauses(self.right[cells][:, None])
            self.right = self.right.copy()
            self.right[cells] = TRUE  # Later clauses then leave these examples out.

    def _pick_admissible(self) -> Array:
        """`picks[m, p]`: message m uses admissible predictor p. It is 0 where p is wrong on a kept example."""
        problem, formula, admissible = self.problem, self.formula, self.problem.admissible
        possible: Array = np.ones((len(self.messages), len(admissible)), bool)
        if problem.kind.labelled:
            right = np.vstack([problem.right_on(admissible).reshape(len(admissible), -1).T, possible[:1]])
            possible = right[self.messages.kept[self.messages.set_of]].min(axis=1, initial=True)
        picks = np.zeros(possible.shape, np.int32)
        picks[possible] = formula.new_variables(int(possible.sum()))
        formula.add_clauses(picks)
        for x, digit in np.argwhere(problem.choices >= 0).tolist():
            checkpoint()
            predicts, agreeing = self.predicts[:, x, digit, None], picks[:, admissible[:, x] == digit]
            formula.add_implications(agreeing, predicts)
            formula.add_implications(picks[:, admissible[:, x] < 0], -predicts)
            formula.add_clauses(np.hstack([-predicts, agreeing]))
        return picks

    def serve(self, samples: Array, demanded: Array | None = None) -> Uses:
        """Each sample uses a message that it can form, and whose predictor is right on all of it.

        With `demanded`, which has a literal per sample, only the samples whose literal holds need one.
        """
        count = self.messages.clause_count(samples)
        require_memory(int(count) * _BYTES_PER_CLAUSE, f"an encoding with {count:,.0f} clauses")
        parts, start = [], 0
        for batch in np.array_split(samples, 1 + int(count // _CLAUSES_PER_BATCH)):
            checkpoint()
            sample, message = self.messages.within(batch)
            uses, digits = self.formula.new_variables(len(sample)), batch[sample]
            needed = self.right[message[:, None], np.arange(self.problem.n_points), digits]
            self.formula.add_implications(uses[:, None], np.where(digits < 0, 0, needed))
            options = padded(sample, uses)
            if demanded is not None:
                options = np.column_stack([options, -demanded[start : start + len(batch)]])
            self.formula.add_clauses(options)
            parts.append(Uses(sample + start, message, uses))
            start += len(batch)
        return Uses(*map(np.concatenate, zip(*parts, strict=True)))

    def use_one_message(self, uses: Uses) -> None:
        self.formula.add_at_most(padded(uses.sample, uses.literal), 1)

    def match_exactly(self, samples: Array, uses: Uses) -> None:
        """Require that each sample uses one message, and that each message is used on each set of points.

        This is sound only if `samples` are all the samples on sets of points that have equally many messages.
        """
        self.use_one_message(uses)
        domains = np.unique(samples >= 0, axis=0, return_inverse=True)[1]
        self.formula.add_clauses(padded(domains[uses.sample] * len(self.messages) + uses.message, uses.literal))

    def stabilise(self, diagram: Diagram, samples: Array, uses: Uses) -> None:
        """Dropping an example that is not kept leaves the message as it is. `samples` must hold all their subsets."""
        self.use_one_message(uses)
        keys = diagram.numbers(samples)[uses.sample] * len(self.messages) + uses.message
        order = np.argsort(keys)
        kept_points = self.messages.kept[self.messages.set_of] // self.messages.width
        for x in range(self.problem.n_points):
            checkpoint()
            drops = np.flatnonzero((samples[uses.sample, x] >= 0) & (kept_points != x).all(axis=1)[uses.message])
            smaller = diagram.numbers(np.where(np.arange(samples.shape[1]) == x, -1, samples))
            wanted = smaller[uses.sample[drops]] * len(self.messages) + uses.message[drops]
            self.formula.add_implications(
                uses.literal[drops], uses.literal[order[np.searchsorted(keys[order], wanted)]]
            )
        self._served = samples, uses

    def truth(self, model: Array) -> Array:
        return self.formula.truth(model)

    def predictors(self, truth: Array) -> Array:
        holds = truth[self.predicts]
        return np.where(holds.any(axis=2), holds.argmax(axis=2), -1).astype(np.int32)

    def scheme(self, truth: Array, sent: Array | None = None) -> TableScheme:
        served = None
        if self._served is not None:
            samples, uses = self._served
            used = truth[uses.literal]
            served = _maximal_served(uses.message[used], samples[uses.sample[used]])
            sent = np.unique(served.rows)
        return to_scheme(self.problem, self.messages, self.predictors(truth), sent, served)


def _maximal_served(messages: Array, samples: Array) -> Served:
    """Keep only the samples that cannot gain an example and still use the same message."""
    table = np.column_stack([samples, messages])
    beneath: set[bytes] = set()
    for x in range(samples.shape[1]):
        checkpoint()
        smaller = table[samples[:, x] >= 0]
        smaller[:, x] = -1
        beneath.update(map(bytes, smaller))
    maximal = np.array([bytes(row) not in beneath for row in table], bool)
    return Served(messages[maximal], samples[maximal])
