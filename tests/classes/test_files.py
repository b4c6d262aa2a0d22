import json
from fractions import Fraction

import networkx
import numpy as np
import pandas
import pytest

from samplecomp.classes.files.reading import MOST_BYTES, ReadingNote
from samplecomp.classes.files.samples import read_sample
from samplecomp.classes.files.writing import save_class
from samplecomp.classes.load import load
from samplecomp.core.class_document import class_from_json
from samplecomp.core.class_writer import class_to_json
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError, TooLargeError

pytestmark = pytest.mark.filterwarnings("error")
ROWS = [(0, 1, 1), (1, 0, 0), (1, 1, 0)]
NAMES = ("a", "b", "c")


@pytest.fixture
def file(tmp_path):
    def write(text, name="class.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("011\n100\n110", None),
        ("\ufeff011\r\n\r\n100 # note\r# comment\n  110  \n011\n", None),
        ("My class, version 2\n\n011\n100\n110\n", None),
        ("a b c\n011\n100\n110\n", NAMES),
        ("first 011\nsecond 100\nthird 110\n", None),
        ("0,1,1,\n1,0,0,\n,,,\n1,1,0,\n", None),
        ("My class\n0  1 1\n1\t0 0\n1 1 0\n", None),
        ("0\t1\t1\n1\t0\t0\n1\t1\t0\n", None),
        ("# a,b,c\n0,1,1\n1,0,0\n1,1,0\n", NAMES),
        ("#0,0,0\n0,1,1\n1,0,0\n1,1,0\n", None),
        ("sep=;\nA title, long;;\n;;\na;b;c\n0,0;1,0;1\n1;0;0\n1;1;0\n", NAMES),
        ('"a", "b", "c"\n"0", "1", "1"\n+1, 0.0, 0\n1, 1e0, 0\n', NAMES),
        (",,,\n,a,b,c\n,0,1,1\n,1,0,0\n,1,1,0\n", NAMES),
        ("a,b,c\nFALSE,True,true\nTRUE,False,false\nTrue,True,False\n", NAMES),
        ("a,b,c\n0,1,1\na,b,c\n1,0,0\n1,1,0\n", NAMES),
        ("p,0,1,1\nq,1,0,0\nr,1,1,0\n", None),
        ("animal,a,b,c\np,0,1,1\nq,1,0,0\nr,1,1,0\n", NAMES),
        ("id,a,b,c\n7,0,1,1\n8,1,0,0\n9,1,1,0\n", NAMES),
        ('"a" "b" "c"\n"1" 0 1 1\n"2" 1 0 0\n"3" 1 1 0\n', NAMES),
        ("Some sets\n{b, c}\n{a}\n{b,a}\n", NAMES),
        ("B\n\n3\n3\n\np\nq\nr\na\nb\nc\n.XX\nX..\nxx.\n", NAMES),
        ("B\n7\n3\n3\n\n1\n2\n3\na\nb\nc\n.XX\nX..\nXX.\n", NAMES),
        ('{"concepts": ["011", [1, 0.0, "0"], [1, 1, 0]], "points": ["a", "b", "c"]}', NAMES),
        ("[[0, 1, 1], [1, 0, 0], [1, 1, 0]]", None),
    ],
)
def test_every_spelling_gives_the_clean_class(file, text, names):
    concepts = load(file(text))
    assert (concepts.rows(), concepts.point_names) == (ROWS, names)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0\n1\n2\n", [(0,), (1,), (2,)]),
        ("10\n11\n", [(1, 0), (1, 1)]),
        ("10\n0.5\n", [(10,), (Fraction(1, 2),)]),
        ("0*\n*2\n", [(0, "*"), ("*", 2)]),
        ("+-\n-*\n", [("+", "-"), ("-", "*")]),
        ("+1 \N{MINUS SIGN}1\n-1 -1\n", [(1, -1), (-1, -1)]),
        ("0,5;1/3\n0,25;*\n", [(Fraction(1, 2), Fraction(1, 3)), (Fraction(1, 4), "*")]),
        ("cat,dog,eel\ncat,cat,dog\n", [("cat", "dog", "eel"), ("cat", "cat", "dog")]),
        ("p,q\nyes,no\nno,no\n", [("yes", "no"), ("no", "no")]),
    ],
)
def test_labels(file, text, rows):
    assert load(file(text)).rows() == rows


@pytest.mark.parametrize("values", [ROWS, [(0.1, 0.7, -1.0), (0.3, 0.1, 2.5)], [(True, False), (True, True)]])
def test_what_numpy_and_pandas_write(tmp_path, values):
    path, expected = tmp_path / "class.csv", load(values).rows()
    frame = pandas.DataFrame(values)
    named = frame.rename(columns=dict(enumerate(NAMES)))
    for write in [
        lambda: np.savetxt(path, values),
        lambda: np.savetxt(path, values, delimiter=",", header="made today"),
        lambda: frame.to_csv(path),
        lambda: named.to_csv(path, index=False),
        lambda: named.to_csv(path, sep=";", decimal=","),
        lambda: named.to_csv(path, sep="\t"),
    ]:
        write()
        assert load(path).rows() == expected
    np.save(tmp_path / "class.npy", np.asfortranarray(values))
    assert load(tmp_path / "class.npy").rows() == expected


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("0,1,2\n0,1,1\n1,0,0\n", "header"),
        ("0,1\nTrue,False\nTrue,True\n", "header"),
        ("0.1,0.5,0.9\n0,1,1\n1,0,0\n", "header"),
        ("north,south\nred,red\nred,blue\nblue,red\n", "header"),
        ("0,1,1\n1,0,0\n2,1,0\n", "names"),
        ("a,b,c\n30,1,1\n10,0,0\n20,1,0\n", "names"),
    ],
)
def test_an_edge_that_could_be_data_needs_its_option(file, text, option):
    with pytest.raises(InputError, match=f"--{option} or --no-{option}"):
        load(file(text))
    as_data = load(file(text), **{"names": False, option: False})
    assert load(file(text), **{"names": False, option: True}).table.size < as_data.table.size


def test_a_first_row_within_the_labels_is_data(file):
    assert load(file("0,1\n1,1\n1,0\n")).n_concepts == 3


def test_empty_cells_mean_what_the_user_says(file):
    crosses = file(",a,b,c\np,,1,1\nq,1,,\nr,1,1,\n")
    assert load(crosses, missing=0).rows() == ROWS
    assert load(crosses, missing="*").rows()[1] == (1, "*", "*")
    with pytest.raises(InputError, match="line 3 could be a blank row"):
        load(file("a,b\n1,\n,\n"), missing=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("# nothing\n", "no rows"),
        ("011\n\n10\n", "line 3 has 2 labels, and line 1 has 3"),
        ("0,1,1\n1,0\n", "line 2 has 2 cells, and line 1 has 3"),
        ("alpha 0.3 0.7\nbeta 0.1 0.2 0.4 0.5\n", "line 2 has 5 cells"),
        ("1,1;\n1,0;\n", "line 1: '1;'"),
        ("cat dog\ncat dog dog\n", "line 2 has 3 cells"),
        ("0110\n01l0\n1100\n", "line 2: 'l'"),
        ("0l10\n0110\n1100\n", "line 1"),
        ("a,b\n1,O\n1,0\n", "line 2: 'O'"),
        ("a,b\n1,NA\n1,0\n", "line 2: .*--missing"),
        (",1,0\n1,0,0\n0,1,1\n", "line 1: an empty cell"),
        ("a,b\n#DIV/0!,1\n1,0\n", "line 2: '#DIV/0!'"),
        ("#1,0,1\np,1,0\n#3,1,1\nq,0,0\n#four,1,0\n", "could be a comment or a row"),
        ("0,5 1,5\n0,5 1,5\n", "neither a number nor a word"),
        ("1,250\t1\n1\t1\n", "decimals or thousands"),
        ("0,5;1.000\n1;1\n", "decimal marks"),
        ("yes,no\nYes,no\nyes,yes\n", "almost alike"),
        ("name,a,a\np,0,1\n", "two points 'a'"),
        ("name,a\np,1\nq,1\nTotal,2\n", "line 4: Total"),
        ('{"concepts": [[0]], "perturbation": [[0]]}', "unknown field"),
        ('{"concepts": [[0, 1]], "perturbations": [[1], [1]]}', "must contain 0"),
        ('{"concepts": [[0], [null]]}', "concept 2"),
        ('{"concepts": [[0], [2]], "labels": [0, 1]}', "label 2"),
        ('{"concepts": [[0]], "format": 2}', "format 2"),
        ("B\n\n1\n2\n\np\na\nb\nX\n", "line 9"),
    ],
)
def test_bad_files_name_the_cause_and_the_place(file, text, message):
    with pytest.raises(InputError, match=message):
        load(file(text))


def test_other_encodings_need_their_name(tmp_path):
    (tmp_path / "class.csv").write_text("ä,b\n1,1\n", encoding="utf-16")
    with pytest.raises(InputError, match="--encoding"):
        load(tmp_path / "class.csv")
    assert load(tmp_path / "class.csv", encoding="utf-16").point_names == ("ä", "b")


def test_oversized_files(file):
    with file("").open("wb") as stream:
        stream.truncate(MOST_BYTES + 1)
    for path in [
        stream.name,
        file("[" * 10**6, "deep.json"),
        file("[]," * 2**21, "long.json"),
        file("B\n\n999999999\n9\n\n", "big.cxt"),
    ]:
        with pytest.raises(TooLargeError):
            load(path)


def test_set_systems(file):
    concepts = load(file("Sets of numbers\n10 2\n{}\n2\n", "system.sets"))
    assert (concepts.point_names, concepts.rows()) == (("2", "10"), [(1, 1), (0, 0), (1, 0)])
    assert load(file("points: c b a\nb\n"), file_format="sets").rows() == [(0, 1, 0)]
    assert load(file("cat dog\n{}\n", "words.sets")).rows() == [(1, 1), (0, 0)]


def test_graph_and_point_files(file, tmp_path):
    graph, path, expected = networkx.petersen_graph(), tmp_path / "a graph, saved", load("balls:petersen,1").rows()
    for write in [
        networkx.write_graph6,
        networkx.write_edgelist,
        lambda g, p: networkx.to_pandas_edgelist(g).to_csv(p),
    ]:
        write(graph, path)
        assert load(f"balls:{path},1").rows() == expected
    assert load("balls:" + str(file("ann bob\nbob cy\ndee\n"))).point_names == ("ann", "bob", "cy", "dee")
    for text, message in [("0 1 2.5\n1 2\n", "weight"), ("dee\nann bob\nann cy\n", "title or a vertex")]:
        with pytest.raises(InputError, match=message):
            load(f"balls:{file(text)}")
    named = load("halfplanes:" + str(file("name;x;y\nA;0;0\nB;0,5;1\nC;1;2\n")))
    assert (named.point_names, named.n_concepts) == (("A", "B", "C"), 6)
    with pytest.raises(InputError, match="line 4: Total"):
        load("halfplanes:" + str(file("name,x,y\nA,0,1\nB,2,2\nTotal,2,3\n")))
    assert load("halfplanes:" + str(file("0 1\n1 5\n2 0\n"))).n_concepts == 8


AWKWARD = ConceptClass.from_rows(
    [["@x", "-", "a b", "*", "+", "x;y"], ["=A", "c,d", 'q"', "-", "+", "x # y"]],
    point_names=["=1+1", "<b>", "[red]", "a_b%", "'=x", "#"],
)


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json"])
@pytest.mark.parametrize(
    "source",
    ["warmuth", "cube:1", "piecewise:3,12", "random-real:9,4", "restrict(warmuth, 1-3)", [[True, "*"]], AWKWARD],
)
def test_written_classes_read_back_the_same(tmp_path, source, suffix):
    concepts = load(source)
    save_class(concepts, tmp_path / f"out{suffix}")
    again = load(tmp_path / f"out{suffix}")
    assert repr(class_to_json(again) | {"name": ""}) == repr(class_to_json(concepts) | {"name": ""})


def test_csv_cells_are_no_formulas(tmp_path):
    save_class(AWKWARD, tmp_path / "out.csv")
    cells = pandas.read_csv(tmp_path / "out.csv", header=None).to_numpy().ravel()
    assert "'=1+1" in cells
    assert not any(cell[0] in "=+-@" for cell in cells)


def test_nothing_is_lost_in_writing(tmp_path):
    concepts = ConceptClass(np.array([[2, -1], [0, 0]]), [Fraction(1, 3), 1, 7], perturbations=[[0, 1], [1]])
    save_class(concepts, tmp_path / "out.txt")
    for again in [load(tmp_path / "out.txt"), class_from_json(json.loads(json.dumps(class_to_json(concepts))))]:
        assert (again.rows(), again.labels, again.perturbations) == (concepts.rows(), concepts.labels, ((0, 1), (1,)))
    with pytest.raises(InputError, match=r"write a \.json"):
        save_class(concepts, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    "text",
    [
        "c,1\na,0\nc,1\nc,0\n",
        "\ufeffMy sample\r\n\r\npoint;label\r\n2;1,0\r\n0;0\r\n2;1\r\n2;0\r\n",
        ",point,label\n0,c,1\n1,a,0\n2,c,1\n3,c,0\n",
        "label point\n1 c\n0 a\n1 c\n0 c\n",
        "2.000000000000000000e+00 1\n0.0 0\n2 1\n2 0\n",
        '[["c", 1], [0, 0], [2, 1], [2, 0]]',
    ],
)
def test_samples_keep_order_repeats_and_contradictions(file, text):
    assert read_sample(file(text), ConceptClass.from_rows(ROWS, point_names=NAMES)) == [(2, 1), (0, 0), (2, 1), (2, 0)]


def test_sample_mistakes(file):
    concepts = ConceptClass.from_rows(ROWS, point_names=NAMES)
    assert read_sample(file(""), concepts) == read_sample(file("point,label\n"), concepts) == []
    for text, message in [("a,1\nz,0\n", "line 2: .*'z'"), ("a,*\n", "needs a label"), ("a,b\nc,1\n", "--header")]:
        with pytest.raises(InputError, match=message):
            read_sample(file(text), concepts)
    assert read_sample(file("a,b\nc,1\n"), concepts, header=True) == [(2, 1)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{(0, 1),(0,2)}\n{(0,2), (1, 1)}\n{}\n", ("(0,1)", "(0,2)", "(1,1)")),
        ("(0, 1) (0,2)\n(0,2) (1,1)\n{}\n", ("(0,1)", "(0,2)", "(1,1)")),
        ("{'a, b', \"c\"}\n{c, d'}\nset()\n", ("a, b", "c", "d'")),
        ("frozenset({1, 2})\nfrozenset({2, 3})\nfrozenset()\n", ("1", "2", "3")),
        ("A: 1 2\nB: 2 3\nC:\n", ("1", "2", "3")),
        ("S1 = 1,2\nS2 = 2,3\nS3 = \N{EMPTY SET}\n", ("1", "2", "3")),
        ("[1, 2]\n[2, 3]\n[]\n", ("1", "2", "3")),
    ],
)
def test_sets_with_names_tuples_and_quotes(file, text, names):
    concepts = load(file(text, "system.sets"))
    assert (concepts.point_names, concepts.rows()) == (names, [(1, 1, 0), (0, 1, 1), (0, 0, 0)])


@pytest.mark.parametrize("text", ["{1..3}", "{1, ..., 4}", r"{1, \dots, 4}", "{1 2, 3}", r"A = \{1,2\}", "{1}\n{1.0}"])
def test_what_is_not_one_element_is_refused(file, text):
    with pytest.raises(InputError, match="element"):
        load(file(text, "system.sets"))


@pytest.mark.parametrize("corner", ["#", "No."])
def test_a_column_that_numbers_the_rows(file, corner):
    concepts = load(file(f"{corner},a,b,c\n1,0,1,1\n2,1,0,0\n3,1,1,0\n"))
    assert (concepts.point_names, concepts.rows()) == (NAMES, ROWS)


def test_stated_options_reach_every_format(file, tmp_path):
    np.save(tmp_path / "class.npy", np.array([[9, *row] for row in ROWS]))
    assert load(tmp_path / "class.npy", names=True).rows() == ROWS
    assert load(file("\ufeffa,b,c\n0,1,1\n"), encoding="utf-8").point_names == NAMES
    assert load(file("[[7, 8], [0, 1]]"), header=True).point_names == ("7", "8")
    with pytest.warns(ReadingNote, match="no effect"):
        load(file('{"concepts": [[0, 1]]}'), header=True)


def test_likely_misreadings_get_a_note(file):
    with pytest.warns(ReadingNote, match="empty set"):
        load(file("1 2\n2 3\n\n", "system.sets"))
    with pytest.warns(ReadingNote, match="0.3 and 0.30000000000000004"):
        load(np.array([[0.1 + 0.2, 0.3]]))
    with pytest.warns(ReadingNote, match="column number"):
        assert read_sample(file("[[1, 0]]"), load({"concepts": ROWS, "points": [1, 2, 3]})) == [(1, 0)]


def test_naming_a_class_leaves_the_original():
    concepts = load("warmuth")
    assert (load(concepts, name="W").name, concepts.name) == ("W", "warmuth")


def test_a_sample_may_use_every_label_of_its_class(file):
    concepts = load({"concepts": [[">5", "n/a", 1], ["1-2", "Yes", "yes"]]}, labels="all")
    assert read_sample(file("0,>5\n1,n/a\n2,1\n"), concepts) == [(0, ">5"), (1, "n/a"), (2, 1)]
    assert read_sample(file("0,1-2\n1,Yes\n2,yes\n"), concepts) == [(0, "1-2"), (1, "Yes"), (2, "yes")]
