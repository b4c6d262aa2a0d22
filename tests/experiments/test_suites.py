import itertools
import math
import random
from contextlib import suppress

import networkx as nx
import pytest
from known_values import KNOWN_VALUES, LABELLED

from samplecomp import Kind, load
from samplecomp.experiments.bench.case import Subject
from samplecomp.experiments.bench.suite import built_in_suites, load_suite
from samplecomp.runtime.errors import InputError

SAMPLE = """\
title = "Mine"
methods = ["auto", "sat"]
time_limit = { auto = 5, sat = 0.5 }
baseline = "sat"

[[classes]]
class = "cube:{n}"
parameters = { n = ["2..3", 5], e = [0.25] }
name = "{n}-cube"
kinds = ["proper unlabeled", "epsilon={e} count-bits"]

[[classes]]
class = "dual(rows.txt)"
seeds = "1..2"
methods = "auto"
memory_mb = 500
note = "open"
"""


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "rows.txt").write_text("001\n011\n")

    def read(text):
        (tmp_path / "suite.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_suite(tmp_path / "suite.toml")

    return read


def test_entries_expand_and_inherit(suite):
    *cubes, first, second = suite("\ufeff" + SAMPLE.replace("\n", "\r\n")).cases
    kinds = [Kind(labelled=False, proper=True), Kind(epsilon="1/4", count_bits=True)]
    expected = itertools.product(["2-cube", "3-cube", "5-cube"], kinds, [("auto", 5), ("sat", 0.5)])
    assert [(case.name, case.kind, (case.method, case.time_limit)) for case in cubes] == list(expected)
    assert (first.seed, second.seed, first.memory_mb, first.note) == (1, 2, 500, "open")
    assert first.fresh_class().rows() == [(0, 0), (0, 1), (1, 1)]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("memory_mb", "memory", "unknown field `memory` - at entry 2"),
        ("500", "-1", "entry 2 `memory_mb`"),
        ("0.5", "nan", "time_limit"),
        ('"1..2"', '"2..1"', "entry 2: the range 2..1 is empty"),
        ('"1..2"', "1.5", "a seed is a whole number"),
        ('"1..2"', '"0..999999999"', "100,000 jobs"),
        ('"auto"\n', '"fast"\n', "no method 'fast'"),
        (", sat = 0.5", "", "no value for the method sat"),
        ("sat = 0.5", "sat = 0", "needs time limits"),
        ('baseline = "sat"', 'baseline = "mip"', "not among the suite's methods"),
        ("cube:{n}", "cube:{m}{n}", "{m} has no parameter"),
        ("cube:{n}", "cube:3", "nothing uses the parameter n"),
        ("{n}-cube", "cube", "two different classes have the name 'cube'"),
        ("proper unlabeled", "labelled, unlabelled", "contradicts itself"),
        ("proper unlabeled", "propper", "the word 'propper'"),
        ("rows.txt", "none.txt", "entry 2: there is no file"),
        ("title", "format = 2\ntitle", "has format 2"),
        ('"Mine"', "[" * 5000, "not valid TOML"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_name_their_cause_and_place(suite, old, new, complaint):
    with pytest.raises(InputError) as caught:
        suite(SAMPLE.replace(old, new))
    assert complaint in str(caught.value)


def test_damaged_suites_load_or_give_an_input_error(suite):
    rng, loaded = random.Random(0), 0
    for _ in range(400):
        text, at = SAMPLE.encode(), rng.randrange(len(SAMPLE))
        piece = rng.choice([b"", rng.randbytes(1), b"-", b"0", b'"', b"{", b"[]", b"true", b"\\u0000", b"/"])
        with suppress(InputError):
            loaded += bool(suite(text[:at] + piece + text[at + rng.randrange(3) :]).cases)
    assert 0 < loaded < 400


def test_a_key_follows_the_measurement_and_not_its_name(suite, tmp_path):
    key = suite(SAMPLE).cases[-1].key
    assert suite(SAMPLE.replace('note = "open"', 'name = "new"')).cases[-1].key == key
    assert suite(SAMPLE.replace("auto = 5", "auto = 6")).cases[-1].key != key
    (tmp_path / "rows.txt").write_text("001\n010\n")
    assert suite(SAMPLE).cases[-1].key != key


def test_names_hide_absolute_folders(suite, tmp_path):
    assert suite(f'classes = ["dual({tmp_path}/rows.txt)"]').cases[0].fresh_class().name == "dual(rows.txt)"


def test_a_shuffle_flips_labels_except_under_a_majority(suite):
    text = 'shuffle = true\nseeds = 1\nkinds = ["labelled", "majority=2"]\nclasses = ["singletons:8"]'
    flipped, kept = (case.fresh_class() for case in suite(text).cases)
    assert set(flipped.rows()) != set(kept.rows()) == set(load("singletons:8").rows())
    assert kept.rows() != load("singletons:8").rows()


@pytest.fixture(scope="module")
def built_in():
    return {name: load_suite(name).cases for name in built_in_suites()}


def test_the_built_in_suites_hold_the_known_rows(built_in):
    suites = {"core": "speed-labelled", "hard": "hard", "wide": "hard", "tight": "open"}
    for row in KNOWN_VALUES:
        if row.stage != "core" or row.kind == LABELLED:
            held = {(case.subject.digest, case.kind) for case in built_in[suites[row.stage]]}
            assert (Subject.of(load(row.spec)).digest, row.kind) in held, row


def test_least_sizes_has_every_graphical_model_once(built_in):
    def merged(counts, edges):
        """A canonical form, once variables with the same closed neighbourhood are one."""
        graph = nx.Graph([*edges, *((v, v) for v in range(len(counts)))])
        twins = {frozenset(u for u in graph if set(graph[u]) == set(graph[v])) for v in graph}
        return min(
            (
                tuple(math.prod(counts[v] for v in block) for block in order),
                tuple(graph.has_edge(min(a), min(b)) for a, b in itertools.combinations(order, 2)),
            )
            for order in itertools.permutations(twins)
        )

    every = {
        merged(counts, edges)
        for n in range(1, 5)
        for counts in itertools.combinations_with_replacement(range(2, 17), n)
        if math.prod(counts) <= 16
        for size in range(7)
        for edges in itertools.combinations(itertools.combinations(range(n), 2), size)
    }
    cases = [case for case in built_in["least-sizes"] if case.name.startswith("ugm") and case.kind.labelled]
    models = [case.fresh_class().model for case in cases]
    assert sorted(merged(model.value_counts, model.edges) for model in models) == sorted(every)


@pytest.mark.parametrize(
    ("table", "options", "rows"),
    [
        ("0,1\n1,1\n1,0\n", "header = true", [(1, 1), (1, 0)]),
        ("0,1,1\n1,1,0\n", "names = true", [(1, 1), (1, 0)]),
        ("0,1\n1,NA\n", "missing = 0", [(0, 1), (1, 0)]),
        ("a,weight,b\n0,71,1\n1,85,1\n", 'ignore = ["weight"]', [(0, 1), (1, 1)]),
        ("0,5\n1,6\n0,7\n", 'labels = "all"', [(0, 5), (1, 6), (0, 7)]),
    ],
)
def test_an_entry_says_how_to_read_its_file(suite, tmp_path, table, options, rows):
    (tmp_path / "table.csv").write_text(table)
    assert suite(f'[[classes]]\nclass = "table.csv"\n{options}').cases[0].fresh_class().rows() == rows


def test_an_entry_states_its_labels(suite):
    assert suite('[[classes]]\nclass = "rows.txt"\nlabels = [0, 1, 2]').cases[0].fresh_class().labels == (0, 1, 2)
