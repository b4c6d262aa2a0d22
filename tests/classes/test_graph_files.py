"""Graphs, hypergraphs and workbooks, in the formats that other programs write."""

import networkx
import openpyxl
import pytest
import scipy.io

import samplecomp
from samplecomp import load
from samplecomp.classes.families.graphs import MOST_VERTICES, balls, neighbourhoods
from samplecomp.classes.files.graphs import load_graph
from samplecomp.runtime.errors import InputError, TooLargeError

pytestmark = pytest.mark.filterwarnings("error")
BANNER = "%%MatrixMarket matrix coordinate"


@pytest.fixture
def file(tmp_path):
    def write(text, name):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def vc(concepts):
    return samplecomp.info(concepts, only=["vc"])["dimensions"]["vc"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.edges", "1 2 7\n2 3 0.5\n3 4 1\n"),
        ("g.edges", "% a path\n1 2\n% more\n2 3\n4 3\n"),
        ("out.g", "% sym positive\n% 3 4 4\n1 2 1 1700\n2 3 5 1800\n3 4 1 1900\n"),
        ("g.csv", "weight,source,target\n9,1,2\n9,2,3\n9,3,4\n"),
        ("g.csv", "id,u,v\n7,1,2\n8,2,3\n9,3,4\n"),
        ("g.gr", "c a path\np tw 4 3\n1 2\nc more\n2 3\n3 4\n"),
        ("g.col", "p edge 4 3\ne 1 2\ne 2 3\ne 3 4\n"),
        ("g.mtx", f"{BANNER} pattern symmetric\n% a path\n4 4 3\n4 3\n3 2\n2 1\n"),
        ("g.txt", f"{BANNER} real symmetric\n4 4 4\n4 3 0.5\n3 2 -2\n2 1 1\n4 1 0\n"),
    ],
)
def test_a_path_in_every_format(file, name, text):
    concepts = load(f"neighbourhoods:{file(text, name)}")
    assert (concepts.point_names, concepts.rows()) == (tuple("1234"), load("neighbourhoods:path-4").rows())
    assert vc(concepts) == 1


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        (".s6", networkx.write_sparse6),
        (".s6", lambda graph, path: networkx.write_sparse6(graph, path, header=False)),
        (".graphml", networkx.write_graphml),
        (".mtx", lambda graph, path: scipy.io.mmwrite(path, networkx.to_scipy_sparse_array(graph))),
        (".mtx", lambda graph, path: scipy.io.mmwrite(path, networkx.to_numpy_array(graph))),
    ],
)
def test_what_libraries_write(tmp_path, suffix, write, named):
    path = tmp_path / f"g{suffix}"
    write(networkx.petersen_graph(), path)
    path = path if named else path.rename(tmp_path / "g")
    assert load(f"balls:{path}").rows() == load("balls:petersen").rows()
    with pytest.raises(InputError, match="holds a graph"):
        load(path)


def test_the_balls_of_a_sparse6_graph_have_their_size(tmp_path):
    networkx.write_sparse6(networkx.petersen_graph(), tmp_path / "g.s6", header=False)
    assert samplecomp.solve(load(f"balls:{tmp_path / 'g.s6'}")).upper == 2


def test_stated_directions_and_isolated_vertices_are_kept(file):
    for text in [f"{BANNER} pattern general\n2 2 1\n1 2\n", "% asym unweighted\n1 2\n"]:
        assert load(f"neighbourhoods:{file(text, 'g')}").rows() == [(0, 1), (1, 1)]
    assert list(load_graph(str(file("p ds 3 1\n1 2\n", "g.gr")))) == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.gr", "p ds 3 2\n1 2\n", "announces 2 edges"),
        ("g.gr", "p ds 3 1\n0 2\n", "line 2"),
        ("g.gr", "3 2 0\n2\n1 3\n2\n", "no PACE graph"),
        ("g.hgr", "p hs 3 1\n1 2\n", "no PACE graph"),
        ("g.mtx", f"{BANNER} pattern general\n2 3 1\n1 2\n", "2 rows and 3 columns"),
        ("g.mtx", f"{BANNER} pattern general\n2 2 2\n1 2\n", "Matrix Market"),
        ("g.mtx", f"{BANNER} pattern general\n99999999 99999999 1\n1 2\n", "vertices"),
        ("g.s6", ":~~~~~~~~\n", "vertices"),
        ("g.graphml", "<graphml><graph></graph><graph></graph></graphml>", "several graphs"),
        ("g.graphml", "<graphml><graph>", "not readable GraphML"),
        ("g.txt", "% bip unweighted\n1 1\n1 2\n", "bipartite"),
        ("g.txt", "4 3\n1 2\n2 3\n3 4\n", "--header"),
        ("g.txt", "3\n0 1\n1 2\n", "--header"),
        ("g.txt", "0 1 1\n1 0 0\n1 0 0\n", "adjacency"),
        ("g.txt", "0 1 3\n1 0 2\n2 1 3\n3 0 2\n", "adjacency"),
        ("g.txt", "0 1 2\n1 2\n2\n", "every line or on none"),
        ("g.txt", "&DI?AO?\n", "no edge list"),
        ("g.gml", "graph [\n]\n", "not read"),
    ],
)
def test_what_is_no_such_graph_is_refused(file, name, text, cause):
    with pytest.raises(InputError, match=cause):
        load(f"balls:{file(text, name)}")


@pytest.mark.parametrize(
    "write", [networkx.write_gml, networkx.write_gexf, networkx.write_pajek, networkx.write_adjlist]
)
@pytest.mark.parametrize("graph", [networkx.petersen_graph(), networkx.cycle_graph("abcd"), networkx.star_graph(2)])
def test_other_formats_are_refused_under_any_name(tmp_path, write, graph):
    write(graph, tmp_path / "g.txt")
    with pytest.raises(InputError):
        load(f"balls:{tmp_path / 'g.txt'}")


@pytest.mark.parametrize("text", ["c sets\np hs 4 3\n2\n1 2 3\n3\n", "p htd 4 3\n1 2\n2 1 2 3\n3 3\n"])
def test_hypergraphs(file, text):
    for concepts in [load(file(text, "h.hgr")), load(file(text, "h.txt")), load(file(text, "h"), file_format="sets")]:
        assert (concepts.rows(), vc(concepts)) == ([(0, 1, 0, 0), (1, 1, 1, 0), (0, 0, 1, 0)], 1)


def test_set_files_in_doubt(file):
    for text, name, cause in [("2 3\n1 2\n2 3\n", "h.hgr", "no PACE hypergraph"), ("1\n\n2\n", "h.sets", "line 2")]:
        with pytest.raises(InputError, match=cause):
            load(file(text, name))


def test_large_graphs():
    assert vc(load("neighbourhoods:path-2001")) == 2  # Two neighbours far from the ends are shattered.
    graph = networkx.disjoint_union(networkx.path_graph(150), networkx.cycle_graph(150))
    assert balls(graph, 1).rows() == neighbourhoods(graph).rows()
    assert balls(graph, 10**9).n_concepts == 2
    assert len(load_graph("grid-100x100")) == 10_000
    with pytest.raises(TooLargeError):
        load(f"neighbourhoods:path-{MOST_VERTICES + 1}")


def test_workbooks(tmp_path, file):
    book, path = openpyxl.Workbook(), tmp_path / "class.xlsx"
    for row in [["My class"], [], [None, "name", "p", "q"], [None, "r", 0, 0.1], [], [None, "s", "1", "*"]]:
        book.active.append(row)
    spare = book.create_sheet("Spare")
    book.save(path)
    assert (load(path).point_names, load(path).rows()) == (("p", "q"), load([[0, "1/10"], [1, "*"]]).rows())
    spare.append([0, 1])
    book.save(path)
    with pytest.raises(InputError, match="Sheet, Spare"):
        load(path)
    with pytest.raises(InputError, match="not a readable"):
        load(file("0,1\n", "text.xlsx"))
