"""What a result's `method` says about its scheme."""

import re

from samplecomp.core.result import Result

SIMPLIFIED = "simplified"
COMPLETED = "a completed rule"


def is_searched(result: Result) -> bool:
    """Whether the table is just the first that a search came upon."""
    return re.match(r"(local search|SAT)\b", result.method) is not None
