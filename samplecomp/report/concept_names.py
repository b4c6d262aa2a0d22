"""Which named concept a proper scheme predicts."""

from samplecomp.core.scheme import Predictor, Scheme
from samplecomp.core.table import TableScheme


def predictor_names(scheme: TableScheme) -> list[str] | None:
    """The name for each row of a proper scheme, if its class names its concepts."""
    concepts = scheme.concepts
    if not (scheme.kind.proper and concepts.concept_names):
        return None
    name_of = dict(zip(map(bytes, concepts.table.astype("i4")), concepts.concept_names, strict=True))
    return [name_of.get(bytes(row), "") for row in scheme.predicts.astype("i4")]


def predictor_name(scheme: Scheme, predictor: Predictor) -> str | None:
    concepts = scheme.concepts
    if not (scheme.kind.proper and concepts.concept_names):
        return None
    return dict(zip(concepts.rows(), concepts.concept_names, strict=True)).get(predictor)
