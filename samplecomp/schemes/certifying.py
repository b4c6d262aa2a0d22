"""`certify`: a user's own scheme as a verified result."""

import time
from collections.abc import Callable
from dataclasses import replace

from samplecomp.checking.by_samples import Run
from samplecomp.checking.closed_forms import own_table
from samplecomp.checking.given import given_scheme
from samplecomp.checking.tables import verify_table
from samplecomp.classes.building import whole
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import Row, TableScheme
from samplecomp.runtime import limits
from samplecomp.runtime.errors import InputError, OutOfTime, VerificationError
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.schemes.tabulate import possible_messages

_MOST_SAMPLES = 12_000_000


def certify(
    scheme: Scheme | Result,
    *,
    decoder_only: bool = False,
    most_samples: int = _MOST_SAMPLES,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> Result:
    """Verify a scheme on every sample, and return a result with its table, which claims no lower bound.

    That result can be saved, exported and resumed. A fault is a `VerificationError` with the failing `sample`.
    With `decoder_only`, `encode` is never run and no sample is listed: the table decodes every set of at most `size`
    examples, and is verified as any table is. It says nothing of `encode`, nor of stability.
    """
    began, scheme = time.perf_counter(), given_scheme(scheme, "certify")
    most_samples = whole(most_samples, "most_samples", 1)
    method = f"{'the decoder of ' * decoder_only}{type(scheme).__name__}"
    if method in CONSTRUCTIONS:  # `explain` would state that construction's rule.
        method = f"your own {method}"
    try:
        with limits.within(time_limit), limits.reporting(progress):
            table = _verified_decoder(scheme) if decoder_only else _verified(own_table(scheme, most_samples))
    except OutOfTime:
        raise OutOfTime("certify ran out of time, so nothing is verified; falsify tests a scheme in any time") from None
    return Result(table.concepts, table.kind, table, None, method, True, seconds=time.perf_counter() - began)


def _verified_decoder(scheme: Scheme) -> TableScheme:
    """A message that cannot be decoded is left out, since it may be one that no sample needs."""
    concepts, kind = scheme.concepts, scheme.kind
    if kind.weighs_errors or kind.bits or kind.count_bits or kind.ordered:
        raise InputError(f"decoder_only takes no bits, order or loss, and this scheme is {kind}")
    run, rows, left_out = Run(scheme), [], ""
    for message in possible_messages(scheme):
        limits.checkpoint()
        try:
            rows.append(Row(message, run.decoded(message, ())))
        except VerificationError as error:
            left_out = left_out or f"; decode fails on {message}" + f" with {error.__cause__!r}" * bool(error.__cause__)
    table = TableScheme.from_rows(concepts, replace(kind, stable=False), rows)
    try:
        return _verified(table)
    except VerificationError as error:
        raise VerificationError(f"{error}{left_out}", error.sample) from None


def _verified(table: TableScheme) -> TableScheme:
    limits.progress(f"checking the table of {len(table):,} messages")
    verify_table(table)
    return table
