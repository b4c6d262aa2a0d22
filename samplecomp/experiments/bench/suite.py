"""A suite, expanded into its cases. Every fault in it shows here, before any job runs."""

import itertools
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samplecomp.classes.files.reading import is_file
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.question import Question
from samplecomp.experiments.bench import suite_file
from samplecomp.experiments.bench.case import Case, Subject, without_folders
from samplecomp.experiments.bench.methods import METHODS
from samplecomp.experiments.bench.suite_file import MOST_SEED, Entry, SuiteFile, Texts, filled, listed
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.failures import naming
from samplecomp.runtime.files import PathLike
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, progress, require_memory

_BUILT_IN = Path(__file__).with_name("suites")
_DEFAULTS = {
    "kinds": "labelled",
    "methods": "auto",
    "seeds": 0,
    "time_limit": DEFAULT_TIME_LIMIT,
    "memory_mb": 4096,
    "repeats": 1,
    "shuffle": False,
}


@dataclass(frozen=True)
class Suite:
    name: str
    title: str
    baseline: list[str]
    cases: list[Case]


def built_in_suites() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_suite(source: PathLike) -> Suite:
    """The suite with this built-in name, or in this TOML file. Class files are looked for beside it."""
    shown = str(source)
    path = _BUILT_IN / f"{source}.toml" if source in built_in_suites() else Path(source)
    if not is_file(str(path)):
        raise InputError(f"{shown!r:.200} is no file or built-in suite; those are {', '.join(built_in_suites())}")
    file = suite_file.read_suite_file(str(path))
    cases: dict[tuple[object, ...], Case] = {}
    subjects: dict[str, Subject] = {}
    held = 0
    for number, entry in enumerate(file.classes, 1):
        with naming(f"{shown}, entry {number}"):
            for case in _cases(Entry(specs=entry) if isinstance(entry, str) else entry, file, path.parent):
                held += 0 if case.name in subjects else len(case.subject.pickled)
                require_memory(held, "the classes of the suite")
                if subjects.setdefault(case.name, case.subject).digest != case.subject.digest:
                    raise InputError(f"two different classes have the name {case.name!r:.80}")
                if cases.setdefault((case.name, case.kind, case.method, case.seed), case).key != case.key:
                    raise InputError(f"{case.name:.80} is listed twice with different settings; give one a name")
                suite_file.require_few_jobs(len(cases))
    baseline = listed(file.baseline or [])
    if unused := set(baseline) - {case.method for case in cases.values()}:
        raise InputError(f"{shown}: the baseline {min(unused)!r:.60} is not among the suite's methods")
    if baseline and not all(case.time_limit for case in cases.values()):
        raise InputError(f"{shown}: a suite with a baseline needs time limits, as an unsolved case counts at its limit")
    return Suite(path.stem, file.title or path.stem, baseline, list(cases.values()))


def _cases(entry: Entry, file: SuiteFile, folder: Path) -> Iterator[Case]:
    def setting(name: str) -> Any:
        given = (getattr(entry, name), getattr(file, name), _DEFAULTS[name])
        return next(value for value in given if value is not None)

    specs, kinds, methods = listed(entry.specs), listed(setting("kinds")), _methods(setting("methods"))
    seeds, time_limits = _seeds(setting("seeds")), _time_limits(setting("time_limit"), methods)
    assignments = list(suite_file.assignments(entry.parameters, [*specs, *kinds]))
    suite_file.require_few_jobs(len(assignments) * len(specs) * len(kinds) * len(methods) * len(seeds))
    for template, values in itertools.product(specs, assignments):
        spec = filled(template, values)
        concepts = _load_beside(spec, entry, folder)
        subject = Subject.of(concepts)
        name, note = filled(entry.name, values) or without_folders(concepts.name), filled(entry.note, values)
        for kind in (suite_file.parse_kind(filled(text, values)) for text in kinds):
            Question(concepts, kind)
            for seed, method in itertools.product(seeds, methods):
                limits = (time_limits[method], setting("memory_mb"), setting("repeats"))
                yield Case(name, note, subject, kind, method, seed, *limits, setting("shuffle"))


def _load_beside(spec: str, entry: Entry, folder: Path) -> ConceptClass:
    progress(f"reading {spec}")
    with chdir(folder):  # File names can stand anywhere inside a CLASS.
        concepts = load(
            spec,
            header=entry.header,
            names=entry.names,
            missing=entry.missing,
            ignore=entry.ignore,
            labels=entry.labels,
        )
    if folder == _BUILT_IN and spec.endswith(".txt"):
        concepts.name = Path(spec).stem
    return concepts


def _methods(given: Texts) -> list[str]:
    methods: list[str] = listed(given)
    if unknown := [method for method in methods if method not in METHODS]:
        raise InputError(f"there is no method {unknown[0]!r:.60}; the methods are {', '.join(METHODS)}")
    return methods


def _seeds(given: suite_file.Values) -> list[int]:
    seeds = suite_file.spelled_out(given)
    if bad := [seed for seed in seeds if not (isinstance(seed, int) and 0 <= seed <= MOST_SEED)]:
        raise InputError(f'a seed is a whole number below 2^32 or a range such as "0..4", not {bad[0]!r:.60}')
    return list(map(int, seeds))


def _time_limits(given: float | dict[str, float], methods: list[str]) -> dict[str, float]:
    if not isinstance(given, dict):
        return dict.fromkeys(methods, given)
    _methods(list(given))
    if missing := [method for method in methods if method not in given]:
        raise InputError(f"time_limit has no value for the method {missing[0]}")
    return given
