"""What `Encoding` gives for a question under a loss."""

from functools import cached_property
from typing import Any

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Sample, SampleLike
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.losses import checked_sample
from samplecomp.core.scheme import Message
from samplecomp.core.table import TableScheme
from samplecomp.encodings.encoding import Encoding
from samplecomp.encodings.losses.constraints import LossConstraints
from samplecomp.encodings.losses.messages import LossMessages
from samplecomp.encodings.losses.problem import LossProblem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint, require_memory


class LossEncoding(Encoding):
    def _build(self, concepts: ConceptClass, kind: Kind, size: int) -> None:
        self._loss_problem = problem = LossProblem(concepts, kind)
        self._loss_messages = messages = LossMessages(problem, size)
        self._loss_constraints = constraints = LossConstraints(messages)
        self.formula = constraints.formula
        self._uses = constraints.serve(np.arange(len(problem)))
        self._n_samples = len(problem)
        self._predicts = self._predictions_of_concepts() if kind.proper else constraints.takes

    def _predictions_of_concepts(self) -> Array:
        """A proper message takes a concept, and predicts what that says."""
        takes, table = self._loss_constraints.takes[:, 0], self.concepts.table
        require_memory(takes.size * table.shape[1] * 100, "the predictors' variables")
        predicts = self.formula.new_variables(len(takes), table.shape[1], len(self.concepts.labels))
        for x, y in np.ndindex(*predicts.shape[1:]):
            checkpoint()
            saying = takes[:, table[:, x] == y]
            self.formula.add_implications(saying, predicts[:, x, y, None])
            self.formula.add_clauses(np.column_stack([-predicts[:, x, y], saying]))
        return predicts

    @cached_property
    def messages(self) -> list[Message]:
        table = self._loss_messages.scheme(np.zeros(self._loss_constraints.takes.shape[:2], np.int32))
        return list(map(table.message, range(len(table))))

    @cached_property
    def samples(self) -> list[Sample]:
        return list(map(self._loss_problem.losses.spelled, self._loss_problem.samples))

    def values_at(self, point: Any) -> list[Label]:
        """The labels, or for a free predictor under the sup loss enough real values to lose no scheme."""
        self.concepts.column(point)
        return list(self._loss_problem.values)

    def _sample(self, pairs: SampleLike) -> Sample:
        sample = checked_sample(self.concepts, self.kind, pairs)
        if not self.kind.loss and any(a[0] == b[0] for a, b in zip(sample, sample[2:], strict=False)):
            raise InputError("the encoding leaves out samples with three labels at a point, as the outer two decide")
        return sample

    @cached_property
    def _predictors_in_use(self) -> Array:
        problem, takes = self._loss_problem, self._loss_constraints.takes
        count, choices = problem.n_options**problem.n_choices, np.arange(problem.n_choices)
        require_memory(count * len(takes) * (len(choices) + 2) * 100, f"counting among {count:,} predictors")
        predictors = np.indices([problem.n_options] * len(choices)).reshape(len(choices), count).T
        in_use = self.formula.new_variables(count)
        for sent, options in zip(self._sent, takes, strict=True):
            checkpoint()
            self.formula.add_clauses(np.column_stack([np.full(count, -sent), -options[choices, predictors], in_use]))
        return in_use

    def _scheme(self, truth: Array, sent: Array) -> TableScheme:
        rows = sent if len(sent) else np.zeros(1, int)  # A table has a row even if there is no sample.
        return self._loss_messages.scheme(self._loss_constraints.predictors(truth), rows)
