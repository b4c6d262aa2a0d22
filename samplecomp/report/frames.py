"""A scheme as a pandas DataFrame."""

from typing import Any

from samplecomp.checking.given import given_scheme
from samplecomp.core.labels import to_label
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.report.listings import scheme_table
from samplecomp.runtime.errors import InputError


def to_dataframe(scheme: Scheme | Result) -> Any:
    """A row for each message, and a column for each point with the predictor's exact label. Needs pandas.

    The index has the messages and, for a proper scheme of a class with named concepts, the concepts' names.
    """
    try:
        import pandas
    except ImportError:
        raise InputError("to_dataframe needs pandas: pip install pandas") from None
    scheme = given_scheme(scheme, "to_dataframe")
    table, end = scheme_table(scheme), 1 + scheme.concepts.n_points
    labels = [[to_label(cell) if isinstance(cell, str) else cell for cell in row[1:end]] for row in table.rows]
    keys = pandas.DataFrame([[row[0], *row[end:]] for row in table.rows], columns=["message", *table.header[end:]])
    return pandas.DataFrame(labels, keys.set_index(list(keys.columns)).index, table.header[1:end])
