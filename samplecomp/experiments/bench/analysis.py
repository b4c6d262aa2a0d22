"""What records say together: the best interval, contradictions, and speed-ups."""

import math
from dataclasses import dataclass
from statistics import geometric_mean

from samplecomp.experiments.bench.records import Benchmark, Record, grouped

SLOW_SECONDS = 1.0


def interval(records: list[Record]) -> tuple[float, float]:
    """The best bounds in records of one class and kind. Infinity means impossible below, and no scheme above."""
    lowers = [math.inf if record.status == "impossible" else record.lower or 0 for record in records]
    return max(lowers), min(math.inf if record.upper is None else record.upper for record in records)


def is_certified(records: list[Record]) -> bool:
    """Whether certified records alone give both ends of the interval."""
    certified = [record for record in records if record.certified]
    return bool(certified) and interval(certified) == interval(records)


def contradictions(benchmark: Benchmark) -> list[str]:
    """One line for each failed verification, and for each class and kind whose records cannot all be right."""
    wrong = [record for record in benchmark.records if record.status == "wrong"]
    lines = [f"{record.name}, {record.kind}, {record.method}: {record.detail}" for record in wrong]
    for group in grouped(benchmark.records, lambda record: (record.class_digest, record.kind)).values():
        high = max(group, key=lambda record: interval([record])[0])
        low = min(group, key=lambda record: interval([record])[1])
        if interval([high])[0] > interval([low])[1]:
            claim = "no size is enough" if high.lower is None else f"the size is at least {high.lower}"
            lines.append(
                f"{high.name}, {high.kind}: {high.method} (seed {high.seed}) says {claim}, "
                f"but {low.method} (seed {low.seed}) says {low.upper} is enough"
            )
    return lines


@dataclass(frozen=True)
class SpeedUp:
    """`method` against the baseline, over the instances of one setting and kind where that needs over a second.

    `capped` is how often the baseline ran out of time, and `unsolved` names the classes that `method` left open.
    """

    method: str
    group: str
    instances: int
    geometric_mean: float
    least: float
    most: float
    capped: int
    unsolved: list[str]


def speed_ups(benchmark: Benchmark) -> list[SpeedUp]:
    """One for each method and group, and one for "all" where a method has several groups."""
    # A baseline that crashed or gave up early shows nothing about how long it needs.
    timed = (record for record in benchmark.records if record.solved or record.ran_out)
    rivals = grouped((record for record in timed if record.method in benchmark.baseline), _instance)
    fastest = {instance: min(records, key=_baseline_seconds) for instance, records in rivals.items()}
    slow = {instance: record for instance, record in fastest.items() if _baseline_seconds(record) > SLOW_SECONDS}
    others = [record for record in benchmark.records if record.method not in (*benchmark.baseline, "reduce")]
    found = []
    for method, records in grouped((r for r in others if _instance(r) in slow), lambda record: record.method).items():
        groups = grouped(records, lambda record: f"{record.setting}, {record.kind}")
        for group, members in (groups | {"all": records} if len(groups) > 1 else groups).items():
            against = [slow[_instance(record)] for record in members]
            ratios = [_ratio(rival, ours) for rival, ours in zip(against, members, strict=True)]
            spread = geometric_mean(ratios), min(ratios), max(ratios)
            unsolved = [record.name for record in members if not record.solved]
            found.append(SpeedUp(method, group, len(ratios), *spread, sum(not r.solved for r in against), unsolved))
    return found


def _instance(record: Record) -> tuple[str, str, int]:
    return record.name, record.kind, record.seed


def _ratio(rival: Record, ours: Record) -> float:
    """A failure is no speed-up, however short the limit under which it came."""
    ratio = _baseline_seconds(rival) / _charged(ours)
    return ratio if ours.solved else min(ratio, 1.0)


def _baseline_seconds(record: Record) -> float:
    return min(_charged(record), record.time_limit)


def _charged(record: Record) -> float:
    return record.seconds if record.solved else record.time_limit
