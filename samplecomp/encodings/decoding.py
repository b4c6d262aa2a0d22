"""From numbered messages and their predictors to a scheme's table."""

from collections.abc import Sequence

import numpy as np

from samplecomp.core.labels import Label
from samplecomp.core.table import Served, TableScheme
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.encodings.slots import at_places, spell_rows
from samplecomp.runtime.bits import Array


def to_values(problem: Problem, predictors: Array) -> tuple[tuple[Label, ...], Array]:
    """The values that a table names, and these predictors as indices into them."""
    values, value_of = problem.values
    digits = predictors if problem.kind.proper else np.maximum(predictors, 0)
    if problem.concepts.is_binary and not problem.shift:
        return values, digits
    return values, value_of[problem.labels_of(digits)]


def to_scheme(
    problem: Problem, messages: Messages, predictors: Array, sent: Array | None = None, served: Served | None = None
) -> TableScheme:
    """The table of the messages numbered `sent`, or of all. `served` is in message numbers and digits."""
    kind = problem.kind
    if sent is None:
        sent = np.arange(len(messages))
    tokens = messages.kept[messages.set_of[sent]]
    bits: Sequence[str] = [""] * len(sent)
    if kind.bits or len(messages) > len(messages.kept):
        places, bits = spell_rows(kind, messages.set_sizes[messages.set_of[sent]], messages.slot_of(sent))
        tokens = at_places(tokens, places)
    labels = np.append(problem.choices.ravel(), -1)[tokens] if kind.labelled else None
    values, predicts = to_values(problem, predictors[sent])
    if served is not None:
        served = Served(np.searchsorted(sent, served.rows), problem.labels_of(served.samples))
    return TableScheme(problem.concepts, kind, tokens // messages.width, labels, bits, predicts, values, served)
