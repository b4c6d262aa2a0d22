"""igraph cannot be stopped, so only graphs that are sure to be quick may run in this process."""

import pytest

from samplecomp import ConceptClass, Kind, OutOfTime, load
from samplecomp.classes.symmetry import graph
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.limits import overtime
from samplecomp.solver import symmetry


def generators(concepts):
    return [generator.tolist() for generator in symmetry.automorphisms(Problem(concepts, Kind()))]


@pytest.mark.parametrize("name", ["cube:12", "warmuth", "rectangles:5x5", "balls:karate"])
def test_an_ordinary_class_starts_no_process(name, monkeypatch):
    monkeypatch.delattr(graph, "isolated")
    assert generators(load(name))


def test_a_process_finds_the_same_generators(monkeypatch):
    here = generators(load("warmuth"))
    monkeypatch.setattr(graph, "_IN_PROCESS_WORK", 0)
    assert generators(load("warmuth")) == here


def test_the_time_limit_holds_on_a_latin_square():
    square = ConceptClass.from_rows([(a, b, (a + b) % 66) for a in range(66) for b in range(66)])
    problem = Problem(square, Kind())
    with pytest.raises(OutOfTime), overtime(0):
        symmetry.automorphisms(problem)


def test_generators_too_many_to_list_are_not_sought():
    assert generators(load("random:3000,2,labels=9000")) == []
