"""The check of any scheme: it is written out as a table, and the table is checked."""

from samplecomp.checking.tables import verify_table
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.runtime.errors import TooLargeError


def verify_scheme(scheme: Scheme) -> bool:
    """Check any scheme on every sample, and return True.

    A fault is a `VerificationError`. A scheme that is too large to check is a `TooLargeError`.
    """
    verified_table(scheme)
    return True


def verified_table(scheme: Scheme) -> TableScheme:
    """The table of a scheme, once it is checked that the table is a scheme and that `scheme` is that table."""
    if not isinstance(scheme, TableScheme):
        from samplecomp.checking.closed_forms import own_table

        scheme = own_table(scheme)
    verify_table(scheme)
    return scheme


def check_as_far_as_possible(scheme: Scheme) -> bool:
    """Whether all of the scheme could be checked. If not, its premises are checked, and a few samples are tested."""
    try:
        return verify_scheme(scheme)
    except TooLargeError:
        for premise in scheme.premises:
            check_as_far_as_possible(premise)
        if scheme.concepts.listable and not scheme.agnostic:
            from samplecomp.checking.by_samples import try_some_samples

            try_some_samples(scheme)
        return False
