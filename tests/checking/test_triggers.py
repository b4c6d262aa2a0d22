"""The check by triggers: its kernels against their definitions, and forged peelings and range covers."""

import random
from dataclasses import replace

import numpy as np
import pytest
from attacks import first_finding
from scheme_definitions import check
from small_cases import SETTINGS, random_cases

from samplecomp import VerificationError, verify_scheme
from samplecomp.checking.kernels.ranges import completions, extensions
from samplecomp.core.example_index import sorted_index
from samplecomp.core.table import Triggers
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.schemes import triggered
from samplecomp.schemes.peeling.construction import peeled_table


@pytest.mark.parametrize(("n_rows", "n_points"), [(5, 3), (150, 40)])
def test_the_kernels_match_their_definitions(n_rows, n_points):
    rng = np.random.default_rng(n_rows)
    table = rng.choice([-1, 0, 0, 0, 0, 0, 1, 2], (n_rows, n_points))
    index = sorted_index(table, 3)
    offers = [{index.number[x, y] for x, y in enumerate(row) if y >= 0} for row in table]
    common = min(len(index), 8)
    sets = [sorted(rng.choice(rng.choice([common, len(index)]), rng.integers(1, 4), replace=False)) for _ in range(80)]
    padded = np.array([[*members, -1, -1][:3] for members in sets], np.int32)
    extended = unpack_words(extensions(index, padded), len(index))
    completed = unpack_words(completions(padded, len(index)), len(index))
    for place, members in enumerate(map(set, sets)):
        assert set(np.flatnonzero(extended[place])) == {e for offer in offers if members <= offer for e in offer}
        expected = {e for earlier in sets[:place] for e in earlier if set(earlier) - {e} <= members}
        assert set(np.flatnonzero(completed[place])) == expected


def forged(scheme, rng):
    """The scheme with one random change, which may or may not break it."""
    rows, points, labels = (part.copy() for part in scheme.triggers)
    predicts, order = scheme.predicts.copy(), list(range(len(rows)))
    place, other = rng.randrange(len(rows)), rng.randrange(len(rows))
    match rng.randrange(6):
        case 0:
            order.insert(other, order.pop(place))
        case 1:
            del order[place]
        case 2:
            rows[place] = rows[other]
        case 3:
            predicts[rows[place], rng.randrange(predicts.shape[1])] = rng.randrange(-1, len(scheme.values))
        case 4 if points.size:
            rng.choice([points, labels])[place, rng.randrange(points.shape[1])] = rng.randint(-1, 3)
        case _:
            stricter = rng.choice([{"stable": True}, {"proper": True, "majority": None}])
            scheme = replace(scheme, kind=replace(scheme.kind, **stricter))
    return replace(scheme, predicts=predicts, triggers=Triggers(rows[order], points[order], labels[order]))


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_forgery_is_rejected_unless_it_is_a_scheme(setting, monkeypatch):
    monkeypatch.setattr(triggered, "_LONGEST_LISTED_SAMPLE", -1)
    rng, verdicts, n_covers = random.Random(setting), [], 0
    for case in random_cases(setting, 12, "triggers", fields={}):
        cover = first_finding("local search on ranges", case, case.least, slices=60)
        n_covers += cover is not None
        for scheme in filter(None, [peeled_table(case.concepts, case.kind), cover]):
            for forgery in (forged(scheme, rng) for _ in range(15)):
                try:
                    verdicts.append(verify_scheme(forgery))
                except VerificationError:
                    verdicts.append(False)
                else:
                    check(forgery)
    assert n_covers >= 6 and verdicts.count(False) >= 50 and True in verdicts
