"""Small classes and kinds, seeded or swept, each with the oracle's view of it."""

import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product

from oracle import Question

from samplecomp import ConceptClass, Kind, Result
from samplecomp.core.schema import to_document

SETTINGS = ("binary", "multiclass", "partial", "regression", "robust")
SIDES = ({}, {"bits": 1}, {"count_bits": True})


@dataclass
class Case:
    rows: list
    kind: Kind
    perturbations: list | None = None

    @cached_property
    def concepts(self):
        return ConceptClass.from_rows(self.rows, perturbations=self.perturbations)

    @cached_property
    def oracle(self):
        return Question(self.rows, self.kind, self.perturbations)

    @cached_property
    def least(self):
        return self.oracle.least_size()

    def table(self, scheme):
        return to_document(Result(self.concepts, self.kind, scheme))["scheme"]["table"]

    def fault(self, scheme, size=None):
        """What the oracle finds wrong with a scheme, once it is saved."""
        return self.oracle.fault(self.table(scheme), scheme.size if size is None else size)

    def check(self, result):
        status = "impossible" if self.least is None else "optimal"
        assert (result.status, result.lower, result.upper) == (status, self.least, self.least), self
        assert result.scheme is None or self.fault(result.scheme) is None, self


def rows_of(text):
    """Rows from words such as `01* 210`."""
    return [tuple(cell if cell == "*" else int(cell) for cell in word) for word in text.split()]


def cube(n):
    return list(product((0, 1), repeat=n))


def binary_classes(n):
    return [list(rows) for count in range(2**n) for rows in combinations(cube(n), count + 1)]


def kinds(setting):
    """Every combination that the setting allows, with one bit and with three votes."""
    predictors = [{}, {"proper": True}, *[{"majority": 3}] * (setting in ("binary", "robust"))]
    both = (True, False)
    return [
        dict(labelled=labelled, stable=stable, ordered=ordered, **side, **predictor)
        for labelled, stable, ordered, side, predictor in product(both, both, both, SIDES, predictors)
    ]


def random_case(rng, setting, fields=None, points=None):
    """Without `fields` the kind is random too, and mostly plain, since side information makes most sizes 0 or 1."""
    if fields is None:
        allowed = kinds(setting)
        plainness = [4 ** sum(not kind.get(name) for name in ("stable", "ordered")) for kind in allowed]
        plainness = [
            w * (1 if "bits" in k or "count_bits" in k else 3) for w, k in zip(plainness, allowed, strict=True)
        ]
        fields = dict(rng.choices(allowed, plainness)[0])
        if "majority" in fields:
            fields["majority"] = rng.randint(1, 4)
    binary = [(0, 1), (0, 1), (-1, 1), ("no", "yes")]
    labels = rng.choice(
        {
            "binary": binary,
            "multiclass": [(0, 1, 2), (7, "ant", "bee")],
            "partial": [(0, 1, 0, 1, "*"), (0, 1, "*"), (0, 1, 2, "*")],
            "regression": [(0, 1, 2), (0, 1, 2, 3), (-1, Fraction(1, 3), Fraction(1, 2), 2), (0, 1, 3, "*")],
            "robust": binary if "majority" in fields else [(0, 1), (0, 1), (0, 1, 2), (0, 1, 0, 1, "*")],
        }[setting]
    )
    n = points or rng.choice([2, 3, 3, 3] if len(set(labels)) > 2 else [3, 3, 4])
    rows = [tuple(rng.choices(labels, k=n)) for _ in range(rng.randint(2, 3 * n))]
    perturbations = None
    if setting == "robust":
        perturbations = [[z for z in range(n) if z == x or rng.random() < 0.2] for x in range(n)]
    epsilon = rng.choice([0, "1/4", "1/2", "1/2", "3/4", 1]) if setting == "regression" else None
    return Case(rows, Kind(**fields, epsilon=epsilon), perturbations)


def random_cases(setting, count, purpose="", **options):
    rng = random.Random(f"{setting} {purpose}")
    return [random_case(rng, setting, **options) for _ in range(count)]
