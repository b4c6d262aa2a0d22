"""The check of any scheme: it is written out as a table, and the table is checked."""

from samplecomp.checking.definitions import require
from samplecomp.checking.tables import verify_table
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import MOST_ROWS, ListingScheme, TableScheme
from samplecomp.runtime.errors import InputError, TooLargeError, VerificationError
from samplecomp.runtime.limits import checkpoint


def verify_scheme(scheme: Scheme) -> bool:
    """Check any scheme on every sample, and return True.

    A fault is a `VerificationError`. A scheme that is too large to check is a `TooLargeError`.
    """
    verified_table(scheme)
    return True


def verified_table(scheme: Scheme) -> TableScheme:
    """The table of a scheme, once it is checked that the table is a scheme and that `scheme` is that table."""
    if scheme.kind.weighs_errors and not isinstance(scheme, TableScheme):
        raise InputError(f"a scheme that is {scheme.kind} can be checked only as a table")
    if scheme.agnostic:  # The wrapper is right whenever the scheme inside it is right on the realizable samples.
        (inner,) = scheme.premises
        require(inner.size <= scheme.size, f"the agnostic scheme passes its size of {scheme.size}")
        return verified_table(inner)
    if isinstance(scheme, ListingScheme):
        table = scheme.list_messages(MOST_ROWS, scheme.kind.stable)
        _require_same_decoder(scheme, table)
    elif isinstance(scheme, TableScheme):
        table = scheme
    else:
        from samplecomp.checking.by_samples import tabulate_by_samples

        table = tabulate_by_samples(scheme)
    require(table.kind == scheme.kind and table.concepts is scheme.concepts, "the table is for another class or kind")
    require(table.size <= scheme.size, f"the scheme claims size {scheme.size}, and its table has size {table.size}")
    verify_table(table)
    return table


def _require_same_decoder(scheme: Scheme, table: TableScheme) -> None:
    for number in range(len(table)):
        checkpoint()
        message = table.message(number)
        try:
            decoded = tuple(scheme.decode(message))
        except InputError as error:
            raise VerificationError(f"the scheme lists {message}, but {error}") from None
        require(decoded == table.predictor(number), "the scheme decodes a message otherwise than it lists it")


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
