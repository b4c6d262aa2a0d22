"""`certify`: a user's own scheme as a verified result."""

import time
from collections.abc import Callable

from samplecomp.checking.closed_forms import own_table
from samplecomp.checking.given import given_scheme
from samplecomp.checking.tables import verify_table
from samplecomp.classes.building import whole
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.runtime import limits
from samplecomp.runtime.errors import InputError, OutOfTime
from samplecomp.schemes.tabulate import tabulate_by_messages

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
    try:
        with limits.within(time_limit), limits.reporting(progress):
            table = _decoded(scheme) if decoder_only else own_table(scheme, most_samples)
            limits.progress(f"checking the table of {len(table):,} messages")
            verify_table(table)
    except OutOfTime:
        raise OutOfTime("certify ran out of time, so nothing is verified; falsify tests a scheme in any time") from None
    return Result(table.concepts, table.kind, table, None, method, True, seconds=time.perf_counter() - began)


def _decoded(scheme: Scheme) -> TableScheme:
    if scheme.kind.weighs_errors:
        raise InputError(f"decoder_only does not support schemes that are {scheme.kind}")
    return tabulate_by_messages(scheme)
