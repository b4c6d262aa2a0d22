"""The table of a scheme that is given as code. Once that table is verified, so is the scheme."""

from samplecomp.checking.by_samples import MOST_SAMPLES, tabulate_by_samples, try_some_samples
from samplecomp.checking.definitions import require
from samplecomp.checking.given import given_scheme
from samplecomp.checking.schemes import verify_scheme
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import MOST_ROWS, ListingScheme, TableScheme
from samplecomp.runtime.errors import InputError, TooLargeError, VerificationError
from samplecomp.runtime.limits import checkpoint


def own_table(scheme: Scheme, most_samples: int = MOST_SAMPLES) -> TableScheme:
    """A table that is checked to be `scheme`, but not yet to be a scheme."""
    scheme = given_scheme(scheme, "verify_scheme")
    if isinstance(scheme, TableScheme):
        return scheme
    if scheme.agnostic:  # The wrapper is right whenever the scheme inside it is right on the realizable samples.
        (inner,) = scheme.premises
        require(inner.size <= scheme.size, f"the agnostic scheme passes its size of {scheme.size}")
        return own_table(inner, most_samples)
    if isinstance(scheme, ListingScheme):
        table = scheme.list_messages(MOST_ROWS, scheme.kind.stable)
        _require_same_decoder(scheme, table)
    else:
        table = tabulate_by_samples(scheme, most_samples)
    require(table.kind == scheme.kind and table.concepts is scheme.concepts, "the table is for another class or kind")
    require(table.size <= scheme.size, f"the scheme claims size {scheme.size}, and its table has size {table.size}")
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
            try_some_samples(scheme)
        return False
