import itertools

import numpy as np
import pytest
from matplotlib.collections import PathCollection, PolyCollection
from shown import long_scheme

import samplecomp
from samplecomp import InputError, Kind, Message, TableScheme, load, plot_scheme
from samplecomp.core.scheme import Recipe
from samplecomp.core.table import Row
from samplecomp.reductions.catalogue import rebuild
from samplecomp.report.pictures.regions import outline, positions_of

pytestmark = pytest.mark.filterwarnings("error")


def with_predictors(concepts, predictors):
    """Not a valid scheme: only what it decodes to matters."""
    rows = [Row(Message((), f"{number:04b}"), tuple(row)) for number, row in enumerate(predictors)]
    return TableScheme.from_rows(concepts, Kind(bits=4), rows)


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def shaded_labels(figure):
    """For each panel, whether the shading under each dot is that of the label 1."""
    collections = figure.axes[0].collections
    for regions, dots in itertools.pairwise(collections):
        if isinstance(regions, PolyCollection):
            shades = zip(regions.get_paths(), regions.get_facecolors(), strict=False)
            dark = [path for path, colour in shades if colour[0] < 0.8]
            yield tuple(any(path.contains_point(place) for path in dark) for place in dots.get_offsets())


@pytest.mark.parametrize(
    "spec",
    ["halfplanes:7", "discs:3x3", "squares:6", "rectangles:(0),(1),(5)", "discs:(0,0),(0,0),(1,1),(2,2)", "discs:1"],
)
def test_the_shading_agrees_with_proper_and_improper_predictors(spec):
    concepts, random = load(spec), np.random.default_rng(0)
    proper = concepts.table[random.choice(concepts.n_concepts, 4)].tolist()
    predictors = [*proper, *random.integers(0, 2, (4, concepts.n_points)).tolist()]
    assert list(shaded_labels(plot_scheme(with_predictors(concepts, predictors)))) == list(map(tuple, predictors))


@pytest.mark.parametrize("shape", ["halfplanes", "discs", "rectangles", "squares"])
@pytest.mark.parametrize("points", ["2x3", "5,seed=4"])
def test_just_the_concepts_get_an_outline_of_their_shape(shape, points):
    concepts = load(f"{shape}:{points}")
    positions, _ = positions_of(concepts.coordinates)
    labellings = list(itertools.product((False, True), repeat=concepts.n_points))[1:]
    drawn = {row for row in labellings if outline(shape, positions, np.array(row)) is not None}
    assert drawn == set(concepts.rows()[1:])


def test_chosen_messages_and_samples():
    scheme = samplecomp.solve(load("halfplanes:(0,0),(4,0),(0,4),(1,1)")).scheme
    sample = {0: 1, 1: 0, 3: 1}
    message = scheme.compress(sample)
    written = ",".join(f"{x}={label}" for x, label in message.kept)
    figure = plot_scheme(scheme, messages=[message, message._asdict(), written], samples=[sample, "{0: 1, 1: 0, 3: 1}"])
    assert list(shaded_labels(figure)) == [scheme.reconstruct(message)] * 5
    dots, *_, kept = [each for each in figure.axes[0].collections if isinstance(each, PathCollection)][-3:]
    assert kept.get_offsets().tolist() == [dots.get_offsets()[x].tolist() for x, _ in message.kept]
    assert [colour[0] < 0.5 for colour in kept.get_facecolors()] == [label for _, label in message.kept]
    assert "1 message, each with its predictor" in texts(plot_scheme(scheme, samples=[sample], table=True))
    with pytest.raises(InputError, match="lists"):
        plot_scheme(scheme, samples=sample)


def test_a_closed_form_is_drawn_without_listing_its_messages():
    scheme = rebuild(load("halfplanes:40"), Recipe("halving", {}))
    sample = dict(enumerate(scheme.concepts.rows()[700]))
    assert list(shaded_labels(plot_scheme(scheme, samples=[sample]))) == [tuple(sample.values())]


def test_points_in_space_get_a_table():
    assert "Frames mark the kept points." in texts(plot_scheme(with_predictors(load("halfspaces:2,3"), [(0, 1)])))


def test_the_barcode_tells_the_kept_labels_apart():
    bare = long_scheme(250, 9)
    scheme = TableScheme(
        bare.concepts, Kind(bits=16), bare.kept_points, bare.kept_points % 2, bare.bits, bare.predicts, (0, 1)
    )
    image = np.asarray(plot_scheme(scheme).axes[0].images[0].get_array())
    even, odd = ({tuple(colour) for colour in image[:, start::2].reshape(-1, 4)} - {(1, 1, 1, 1)} for start in (0, 1))
    assert len(even) == len(odd) == 1 and even != odd
