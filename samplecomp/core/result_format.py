"""The first format that holds a result. `verify` writes nothing, so it does not load this."""

from typing import Any

from samplecomp.core.class_writer import annotations
from samplecomp.core.evidence import Evidence, Part
from samplecomp.core.result import Result


def least_format(result: Result, written_scheme: dict[str, Any] | None) -> int:
    """For its class, its scheme and its evidence."""
    class_format = 2 if annotations(result.concepts) else 1
    return max(class_format, _scheme_format(written_scheme or {}), _evidence_format(result.evidence))


def _scheme_format(written: dict[str, Any]) -> int:
    """A recipe may hold another scheme."""
    if inner := written.get("parameters", {}).get("scheme"):
        return _scheme_format(inner)
    return 2 if "triggers" in written or "packed_table" in written else 1


def _evidence_format(evidence: Evidence | None) -> int:
    return int(getattr(evidence.inner if isinstance(evidence, Part) else evidence, "format", 1))
