"""Whatever is added to a table, in whatever it is stored: the clean class or a refusal, never another class."""

import random

import openpyxl
import pytest
from messy_tables import ADDITIONS, CONTAINERS, FAMILIES, add, clean_table, stored

from samplecomp import ConceptClass, load, save_class
from samplecomp.runtime.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")
TOTALS = "concept,p,q,Total\nc0,0,0,0\nc1,0,1,1\nc2,1,1,2\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="class.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def labels_of(rows):
    return {label for row in rows for label in row} - {"*"}


@pytest.mark.parametrize("addition", ADDITIONS)
@pytest.mark.parametrize("family", FAMILIES)
def test_an_addition_with_labels_of_its_own_is_never_data(tmp_path, family, addition):
    choose, refused = random.Random(family + addition), 0
    for _ in range(20):
        table = add(choose, clean_table(choose, family), addition)
        has_gaps, on_top = any("" in row for row in table.rows), addition in ("header", "shape")
        containers = [c for c in CONTAINERS if not (c == "txt" and has_gaps) and not (c == "frame" and on_top)]
        source = stored(table, choose.choice(containers), tmp_path)
        try:
            rows = load(source).rows()
        except InputError:
            refused += 1
        else:  # Within the class's own labels, nothing tells an addition from data.
            assert rows == table.clean or len(labels_of(rows)) <= max(2, len(labels_of(table.clean))), table
    assert refused > 10


@pytest.mark.parametrize("family", FAMILIES)
def test_genuine_tables_load(tmp_path, family):
    choose, refused = random.Random(family), []
    for _ in range(200):
        table = clean_table(choose, family)
        source = stored(table, choose.choice(CONTAINERS), tmp_path)
        try:
            assert load(source).rows() == table.clean, table
        except InputError:
            refused.append(table)
            assert load(source, header=bool(table.header), labels="all").rows() == table.clean
    assert len(refused) <= (14 if family == "multiclass" else 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[1, 0, 0], [2, 0, 1], [3, 1, 1]]", "--ignore 0"),
        ("[[3, 1, 2], [0, 0, 1], [0, 1, 0]]", "--header"),
        ('[["cat", "dog"], ["NA", "cat"]]', "--missing"),
        ('{"concepts": [["cat", "dog"], ["NA", "eel"]]}', "--missing"),
        ("no,yes\nyes,no\nyes,yes\n2,2\n", "line 4: this row"),
        ("p,q,r\n2,3,2\n0,1,1\n1,1,0\n1,1,1\n", "line 2: this row"),
        ("p,q,r\ncm,cm,kg\n0,1,1\n1,1,0\n1,0,0\n", "line 2: this row"),
        ("-1,1\n1,1\n1,-1\n1,-1\n0.5,0.25\n", "line 5: this row"),
        ("0.5,0.7\n-0.5,0.2\n0,0.9\n", "line 3: this row"),
        ("0.3,0.6,2001\n0.1,0.9,2001\n0.8,0.2,2002\n", "--ignore 2"),
        ("0.3,0.6,new\n0.1,0.9,\n0.8,0.2,\n", "--ignore 2"),
        ("ok,n,y,ok\nok,y,y,ok\nok,n,n,ok\nok,y,n,ok\n", "--ignore 0"),
        ("No,p,q\n1,no,yes\n2,yes,no\n3,no,no\n", "--header"),
        ("0,1,2\n2,2,0\n1,0,0\n0,2,1\n", "--header"),
        ("3,2\n1,2\n3,1\n3,3\n", "--header"),
        ("True,True,\nFalse,False,False\n", "line 1: an empty cell"),
        ("\tdog\ndog\t\ncat\tdog\n\tcat\n", "line 1: an empty cell"),
        (",dog\ncat,cat\ncat,cat\n", "--header|--missing"),
    ],
)
def test_refusals(file, text, cause):
    with pytest.raises(InputError, match=cause):
        load(file(text))


@pytest.mark.parametrize("text", ["x1,x2\ncat,dog\ndog,dog\n", "left,right\na,b\nb,b\n", '[["p", "q"], ["y", "n"]]'])
def test_a_header_of_another_form_is_plain(file, text):
    assert load(file(text)).point_names


@pytest.mark.parametrize("column", [["Total", "0", "1", "1", "2"], ["Remarks", "ok", "ok", "new", "ok"]])
def test_a_column_added_to_a_saved_table_falls_under_the_rule(file, column):
    save_class(load("cube:2"), path := file(""))
    edited = [f"{line},{cell}\n" for line, cell in zip(path.read_text().split(), column, strict=True)]
    with pytest.raises(InputError, match=f"--ignore {column[0]}"):
        load(file("".join(edited)))


def test_only_the_writers_own_bytes_are_taken_as_they_stand(file):
    assert load(file(TOTALS)).rows() == ConceptClass.from_rows(["000", "011", "112"]).rows()
    for text in [TOTALS.replace("\n", "\r\n"), "\ufeff" + TOTALS, TOTALS.rstrip()]:
        with pytest.raises(InputError, match="--ignore Total"):
            load(file(text))


def test_a_formula_without_a_saved_value_is_no_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in [[0, 1, "=A1*B1"], [1, 1, "=A2*B2"]]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    with pytest.raises(InputError, match="row 1: a formula has no saved value"):
        load(tmp_path / "class.xlsx", missing="*")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("010\n101\n010\n", "no edge list"), ("3 2\n2\n1 3\n2\n", "METIS"), ("4\n0 1\n1 2\n", "--header")],
)
def test_other_ways_to_write_a_graph_are_no_edge_list(file, text, cause):
    with pytest.raises(InputError, match=cause):
        load(f"neighbourhoods:{file(text, 'graph.txt')}")
