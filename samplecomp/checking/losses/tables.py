"""The check of a table under a loss: its rows are of its kind, and one of them serves each sample."""

import numpy as np

from samplecomp.checking.definitions import fault_on, require
from samplecomp.checking.losses.samples import Losses
from samplecomp.core.kind import Kind
from samplecomp.core.losses import require_meaningful
from samplecomp.core.question import label_set
from samplecomp.core.scheme import Message
from samplecomp.core.table import TableScheme
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint


def check_loss_table(scheme: TableScheme) -> None:
    check_loss_rows(scheme)
    _check_coverage(scheme)


def check_loss_rows(scheme: TableScheme) -> None:
    require_meaningful(scheme.concepts, scheme.kind)
    _check_arrays(scheme)
    messages = [scheme.message(number) for number in range(len(scheme))]
    require(len(set(messages)) == len(messages), "two rows have the same message")
    labels = set(label_set(scheme.concepts, scheme.kind))
    for number, message in enumerate(messages):
        _check_message(scheme.kind, message, number)
        known = not scheme.kind.labelled or all(label in labels for _, label in message.kept)
        require(known, f"row {number} keeps a label that neither the class nor the grid has")
    if scheme.kind.proper:
        concepts = set(scheme.concepts.rows())
        for number in range(len(scheme)):
            require(
                scheme.predictor(number) in concepts, f"row {number} is not proper: it predicts no row of the class"
            )
    else:
        require((scheme.predicts >= 0).all(), "a row predicts *, which is not a number")
        said = {scheme.values[index] for index in np.unique(scheme.predicts).tolist()}
        require(not scheme.kind.loss or said <= labels, "a row predicts something that is not a label")


def _check_arrays(scheme: TableScheme) -> None:
    points, labels, predicts = scheme.kept_points, scheme.kept_labels, scheme.predicts
    require(scheme.triggers is None and scheme.served is None, "a table under a loss has nothing but its rows")
    require(len(points) == len(scheme.bits) == len(predicts) > 0, "the table has no rows, or incomplete ones")
    require((labels is not None) == scheme.kind.labelled, "a message carries labels exactly when the kind is labelled")
    require(not any(isinstance(value, str) for value in scheme.values), "the table holds something that is no number")
    require(((points >= -1) & (points < scheme.concepts.n_points)).all(), "a row keeps a point that the class lacks")
    require(((points[:, :-1] >= 0) >= (points[:, 1:] >= 0)).all(), "a row has a gap in its kept examples")
    if labels is not None:
        known = (labels >= 0) & (labels < len(scheme.values))
        require(np.where(points >= 0, known, labels == -1).all(), "a row's kept points and labels do not pair up")
    require(predicts.shape[1] == scheme.concepts.n_points, "the predictors do not have one value per point")
    require(((predicts >= -1) & (predicts < len(scheme.values))).all(), "a row predicts a value that the table lacks")


def _check_message(kind: Kind, message: Message, number: int) -> None:
    kept, bits = message
    require(kind.repeats or len(set(kept)) == len(kept), f"row {number} repeats what it keeps")
    require(kind.repeats or kind.ordered or list(kept) == sorted(kept), f"row {number} keeps examples out of order")
    require(not bits.strip("01"), f"row {number} sends something that is not a string of bits")
    require(kind.count_bits or len(bits) == kind.bits, f"row {number} has {len(bits)} bits instead of {kind.bits}")


def _check_coverage(scheme: TableScheme) -> None:
    """Each row strikes off the samples that hold what it keeps, and on which its total is within the budget."""
    losses = Losses(scheme.concepts, scheme.kind, scheme.values)
    samples, budgets = losses.listed()
    errors = losses.errors(scheme.values, scheme.predicts)
    holds = _holders(losses, samples)
    unserved = np.ones(len(samples), bool)
    for number, row_errors in enumerate(errors):
        checkpoint()
        can_form = unserved
        for item in scheme.message(number).kept:
            can_form = can_form & holds[item]
        tried = np.flatnonzero(can_form)
        totals = losses.combine.reduce(row_errors.take(samples.take(tried, axis=0).T), axis=0, initial=0)
        unserved[tried[totals <= budgets[tried]]] = False
    if unserved.any():
        raise fault_on(scheme.concepts, losses.spelled(samples[unserved.argmax()]), "no message serves")


def _holders(losses: Losses, samples: Array) -> dict[object, Array]:
    """For each example, or each point if unlabelled, which samples hold it."""
    holds = np.zeros((losses.n_examples + 1, len(samples)), bool)  # The padding lands in the last row.
    holds[samples.T, np.arange(len(samples))] = True
    if losses.kind.labelled:
        return dict(zip(losses.spelled(np.arange(losses.n_examples)), holds[:-1], strict=True))
    by_point = holds[:-1].reshape(losses.concepts.n_points, len(losses.labels), len(samples))
    return {x: np.logical_or.reduce(examples) for x, examples in enumerate(by_point)}
