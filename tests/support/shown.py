"""Classes and schemes for the tests of pictures, tables and notebooks. None of them needs a search."""

from html.parser import HTMLParser

import numpy as np

import samplecomp
from samplecomp import ConceptClass, Kind, Message, TableScheme
from samplecomp.core.table import Row

NAMES = ["=1+1", "<b>", "[red]", "a_b%", "$x^$", "\\input{x}"]
ODD = ConceptClass.from_rows([NAMES, NAMES[::-1]], point_names=NAMES, name="<i>$&")
ODD_SCHEME = TableScheme.from_rows(
    ODD, Kind(), [Row(Message(((1, NAMES[1]),)), tuple(NAMES)), Row(Message(()), tuple(NAMES[::-1]))]
)


def long_scheme(n_rows, n_points):
    """Not a valid scheme: only its shape matters."""
    random = np.random.default_rng(0)
    kept, predicts = random.integers(0, n_points, (n_rows, 1)), random.integers(0, 2, (n_rows, n_points))
    bits = [f"{row:016b}" for row in range(n_rows)]
    concepts = samplecomp.load(f"thresholds:{n_points}")
    return TableScheme(concepts, Kind(labelled=False, bits=16), kept, None, bits, predicts, (0, 1))


def read_html(page):
    """The texts of a page, and the names of its tags."""
    texts, tags, parser = [], set(), HTMLParser()
    parser.handle_data = lambda text: text.strip() and texts.append(text)
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(page)
    return texts, tags
