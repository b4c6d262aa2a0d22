"""Any table as a candidate for a scheme under a loss. The checker then decides whether it is one."""

from itertools import product

from samplecomp.core.kind import Kind
from samplecomp.core.question import label_set
from samplecomp.core.scheme import Message
from samplecomp.core.table import Row, TableScheme
from samplecomp.runtime.limits import checkpoint, require_memory


def under_loss(table: TableScheme, kind: Kind) -> TableScheme | None:
    """The same predictors for the same messages, written as `kind` writes them. None if it cannot send them all."""
    source = table.kind
    sendable = (
        source.labelled <= kind.labelled
        and source.ordered <= kind.ordered
        and source.repeats <= kind.repeats
        and source.count_bits <= kind.count_bits
        and (source.bits <= kind.bits or kind.count_bits)
    )
    if not sendable:
        return None
    labels = label_set(table.concepts, kind)
    rows: list[Row] = []
    for (kept, bits), predictor, _ in table.rows():
        checkpoint()
        forms = [kept]
        if kind.labelled and not source.labelled:
            points = sorted(set(kept))
            require_memory((len(rows) + len(labels) ** len(points)) * (500 + 50 * len(predictor)), "the labelled table")
            labellings = (dict(zip(points, ys, strict=True)) for ys in product(labels, repeat=len(points)))
            forms = [tuple((x, labelling[x]) for x in kept) for labelling in labellings]
        rows += [Row(Message(form, bits.ljust(kind.bits, "0")), predictor) for form in forms]
    return TableScheme.from_rows(table.concepts, kind, rows)
