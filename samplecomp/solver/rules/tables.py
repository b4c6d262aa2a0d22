"""A given table in the terms of the search: numbered examples, digits and numbered messages."""

from fractions import Fraction

import numpy as np

from samplecomp.checking.given import given_scheme
from samplecomp.checking.schemes import verified_table
from samplecomp.core.concept_class import first_occurrences
from samplecomp.core.example_index import slices
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack_words
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.schemes.peeling.examples import Examples

_CELLS_PER_CHUNK = 1 << 22


def table_in(source: Result | Scheme, call: str) -> TableScheme:
    """The table of a scheme or of a result. A closed form is written out and checked."""
    scheme = given_scheme(source, call)
    if scheme.agnostic:
        raise InputError("this scheme wraps another to make it agnostic, so it has no table of its own")
    if not scheme.concepts.listable:
        raise TooLargeError(f"{scheme.concepts.name} has too many concepts to list, so its scheme has no table")
    return scheme if isinstance(scheme, TableScheme) else verified_table(scheme)


def count_predictors(table: TableScheme) -> int:
    return len(first_occurrences(table.predicts))


def right_examples(examples: Examples, table: TableScheme) -> Array:
    """For each row, the examples that it gets right."""
    problem = examples.problem
    near, labels = problem.labels_near(table.values), problem.choices[examples.points, examples.digits]
    chunks = slices(len(table), _CELLS_PER_CHUNK // (len(examples) + 1))
    return np.concatenate(
        [pack_words(problem.is_right(table.predicts[some], near, examples.points, labels)) for some in chunks]
    )


def digits_at(problem: Problem, points: Array, labels: Array) -> Array:
    """The digit of each label index at its point, or -1 if there is none."""
    digit_of = np.full((problem.n_points + 1, len(problem.concepts.labels) + 1), -1, np.int32)
    x, digit = np.nonzero(problem.choices >= 0)
    digit_of[x, problem.choices[x, digit]] = digit
    return np.asarray(digit_of[points, labels])


def example_numbers(examples: Examples, points: Array, labels: Array) -> Array:
    """The number of each example given by its point and label index, or -1."""
    return np.asarray(examples.index.number[points, digits_at(examples.problem, points, labels)], np.int32)


def predictors_in_digits(problem: Problem, table: TableScheme) -> Array:
    """Each row's predictor, or one that is right on at least as much. Equal predictors stay equal."""
    points = np.arange(problem.n_points)
    if not problem.shift:
        labels = np.where(table.predicts < len(table.concepts.labels), table.predicts, -1)
        digits = digits_at(problem, points, labels)
        return digits if problem.kind.proper else np.maximum(digits, 0)
    # A digit stands for a label plus epsilon, so take the least label that the value is not too far above.
    labels = np.array([Fraction(label) for label in problem.concepts.labels], object)
    lowered = np.array([Fraction(value) - problem.shift for value in table.values], object)
    least = np.searchsorted(labels, lowered)[table.predicts]
    taken = [choices[choices >= 0] for choices in problem.choices]
    columns = [np.searchsorted(taken[x], least[:, x]).clip(max=len(taken[x]) - 1) for x in points]
    return np.array(columns, np.int32).reshape(len(points), len(table)).T


def message_numbers(problem: Problem, messages: Messages, table: TableScheme) -> Array:
    """For each row a message of its own with the same kept set, or -1 if there is none."""
    number = {frozenset(tokens) - {-1}: k for k, tokens in enumerate(messages.kept.tolist())}
    tokens = table.kept_points
    if table.kept_labels is not None:
        digits = digits_at(problem, tokens, table.kept_labels)
        tokens = np.where(digits >= 0, tokens * messages.width + digits, np.where(tokens < 0, -1, -2))
    free, found = messages.first[:-1].copy(), np.full(len(table), -1)
    for row, kept in enumerate(tokens.tolist()):
        k = number.get(frozenset(kept) - {-1})
        if k is not None and free[k] < messages.first[k + 1]:
            found[row] = free[k]
            free[k] += 1
    return found
