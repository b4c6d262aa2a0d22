"""`bench`: run the cases of a suite that its folder has no record of yet."""

import hashlib
import re
import statistics
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from samplecomp.experiments.bench.case import Case, without_folders
from samplecomp.experiments.bench.methods import METHODS, Measurement, measure
from samplecomp.experiments.bench.records import Benchmark, Record, Status
from samplecomp.experiments.bench.suite import Suite, load_suite
from samplecomp.experiments.bench.timing import UNTIMED_SECONDS
from samplecomp.experiments.jobs import Job, Journal, Outcome, RunFailed, Scheduler, run_jobs
from samplecomp.runtime.errors import InputError, VerificationError
from samplecomp.runtime.files import PathLike, write_file
from samplecomp.runtime.limits import progress


def bench(
    suite: PathLike,
    out: PathLike,
    *,
    workers: int = 1,
    scheduler: Scheduler = None,
    security: Any = None,
    redo: Collection[str] = (),
) -> Benchmark:
    """Run a built-in suite or a TOML file, and keep each record and result in the folder `out` as it arrives.

    Cases that the folder already holds are not run again, unless `redo` lists their method or their status.
    """
    redone = {redo} if isinstance(redo, str) else set(redo)
    if unknown := redone - {*METHODS, *get_args(Status)}:
        raise InputError(f"redo takes a method or a status, such as auto or crash, not {min(unknown)!r:.60}")
    loaded = load_suite(suite)
    with Journal(out, {"command": "bench", "suite": loaded.name}, Record) as journal:
        latest = {record.key: record for record in journal.entries}
        records = {key: record for key, record in latest.items() if not redone & {record.method, record.status}}
        due = {case.key: case for case in loaded.cases if case.key not in records}
        jobs = (Job(key, measure, (case,), UNTIMED_SECONDS, case.memory_mb << 20) for key, case in due.items())
        progress(f"0 of {len(due)} jobs done")
        outcomes = run_jobs(jobs, workers=workers, scheduler=scheduler, security=security, defer_signals=True)
        try:
            with closing(outcomes):
                for count, outcome in enumerate(outcomes, 1):
                    case = due[str(outcome.id)]
                    record = records[case.key] = _record(case, outcome)
                    if outcome.status == "done" and (saved := outcome.value.saved):
                        record = records[case.key] = replace(record, result=_keep(case, saved, journal.folder))
                    journal.append(record)
                    progress(f"{count} of {len(due)} jobs done; {record.name}, {record.method}: {record.verdict}")
        except (InputError, OSError) as error:
            raise RunFailed(error, _benchmark(loaded, out, records)) from error
    return _benchmark(loaded, out, records)


def _benchmark(suite: Suite, out: PathLike, records: dict[str, Record]) -> Benchmark:
    named = [replace(records[case.key], name=case.name, note=case.note) for case in suite.cases if case.key in records]
    return Benchmark(suite.title, suite.baseline, Path(out), named)


def _record(case: Case, outcome: Outcome) -> Record:
    return Record(
        key=case.key,
        name=case.name,
        note=case.note,
        class_digest=case.subject.digest,
        setting=case.subject.setting if case.kind.epsilon is None else "regression",
        points=case.subject.n_points,
        kind=str(case.kind),
        method=case.method,
        seed=case.seed,
        shuffle=case.shuffle,
        time_limit=case.time_limit,
        memory_mb=case.memory_mb,
        peak_mb=outcome.peak_bytes >> 20,
        environment=dict(outcome.environment),
        **(_measured(outcome.value) if outcome.status == "done" else _failed(outcome)),
    )


def _measured(measurement: Measurement) -> dict[str, Any]:
    return measurement.fields | {"seconds": statistics.median(measurement.times), "times": measurement.times}


def _failed(outcome: Outcome) -> dict[str, Any]:
    status: str = outcome.status
    if isinstance(outcome.value, InputError | VerificationError):
        status = "refused" if isinstance(outcome.value, InputError) else "wrong"
    return {"status": status, "seconds": outcome.seconds, "detail": without_folders(outcome.detail)}


def _keep(case: Case, saved: bytes, folder: Path) -> str:
    """The name holds a hash of the content, so a redone case never overwrites an earlier result."""
    words = re.sub("[^a-z0-9]+", "-", f"{case.name:.60} {case.kind!s:.60} {case.method}".lower()).strip("-")
    name = f"results/{words}-{hashlib.sha256(saved).hexdigest()[:8]}.json.gz"
    (folder / "results").mkdir(exist_ok=True)
    write_file(folder / name, saved)
    return name
