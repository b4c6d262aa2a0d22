from enum import Flag

import numpy as np
import pytest

from samplecomp import InputError, Kind, load
from samplecomp.classes.symmetry.relabellings import Symmetry
from samplecomp.core.kind import OPTIONS, Feature
from samplecomp.experiments.bench.case import Case, Subject
from samplecomp.experiments.bench.suite_file import parse_kind
from samplecomp.experiments.search.claims.parser import parse_claim
from samplecomp.experiments.search.claims.quantities import size
from samplecomp.experiments.search.spaces.universe import Universe


def claimed(words):
    return parse_claim(f"size({words}) <= 1").quantities[0].kind


@pytest.mark.parametrize("read", [parse_kind, claimed])
@pytest.mark.parametrize("option", OPTIONS.values(), ids=lambda option: option.word)
def test_every_field_has_its_word(read, option):
    word = option.word if option.type is bool else f"{option.word}=2"
    needs = {"loss": "epsilon=0, max-sample=1", "grid": "epsilon=0, agnostic", "repeats": "ordered"}
    others = needs.get(option.word, "labelled" if option.word != "unlabelled" else "proper")
    for spelling in (word, word.replace("-", "_")):
        assert read(f"{spelling}, {others}").features ^ read(others).features == option.feature


@pytest.mark.parametrize("read", [parse_kind, claimed])
@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("bits", "bits=B"),
        ("proper=1", "the word 'proper'"),
        ("bits=1/2", "whole number"),
        ("bits=1, bits=2", "contradicts itself"),
        ("labeled, unlabelled", "contradicts itself"),
    ],
)
def test_bad_words(read, words, complaint):
    with pytest.raises(InputError, match=complaint):
        read(words)


def test_a_feature_that_nobody_has_thought_about_gets_no_shortcut(monkeypatch):
    """Stands in for a new field by a feature that is in no set of supported ones."""

    class Unheard(Flag):
        NEW = 1

    contains = Feature.__contains__
    monkeypatch.setattr(Feature, "__contains__", lambda self, other: other is not Unheard.NEW and contains(self, other))
    cube, concepts = np.ones((1, 8), bool), load("singletons:8")
    shuffled = Case("", "", Subject.of(concepts), Kind(), "auto", 1, 0, 0, 1, shuffle=True)
    assert Universe(3).size_bounds(cube, Kind()).tolist() == [2] and shuffled.fresh_class().rows() != concepts.rows()
    monkeypatch.setattr(Kind, "features", Unheard.NEW)
    assert Universe(3).size_bounds(cube, Kind()).tolist() == [0] and shuffled.fresh_class().rows() == concepts.rows()
    assert (size("", Kind()).symmetry, size("", Kind()).growing) == (Symmetry.NONE, False)
