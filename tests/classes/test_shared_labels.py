"""A table's columns share its labels: what breaks that gives the clean class or a refusal that names it."""

import random
import re

import pytest
from command_line import command

import samplecomp
from samplecomp import ConceptClass, Kind, load, save_class
from samplecomp.runtime.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
ALPHABETS = ["0 1", "-1 1", "False True", "n y", "no yes", "0 1 2", "blue green red", "0 0.25 0.5 0.75 1"]


@pytest.fixture
def file(tmp_path):
    def write(text, name="class.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "cause", "options", "size"),
    [
        ("p,q\nno,no\nno,yes\nyes,no\nyes,yes\nNA,yes\n", "line 6: 'NA'.*--missing", {"missing": "*"}, 2),
        ("who,p,q\nann,n,n\nbob,n,y\ncy,y,n\ndee,y,?\n", r"line 5: '\?'.*--missing", {"missing": "*"}, 1),
        ('{"concepts": ["00", "01", "10", "?1"]}', r"'\?'.*--missing", {"missing": "*"}, 1),
        ('[[0, 0], [0, 1], [1, 0], ["NA", 1]]', "'NA'.*--missing", {"missing": "*"}, 1),
        ("00\n01\n10\n?1\n", r"'\?'.*--missing", {"missing": "*"}, 1),
        (",id,p,q\n0,1,1,1\n1,2,1,0\n2,3,0,1\n3,4,0,0\n", "--ignore id", {"ignore": "id"}, 2),
        ("0,0,1,1\n1,1,1,0\n2,2,0,1\n3,3,0,0\n", "--ignore 0.*--ignore 1", {"ignore": [0, 1]}, 2),
        ("id,p,q,Note\nr,y,y,all\ns,y,n,ok\nt,n,y,ok\nu,n,n,\n", "--ignore Note", {"ignore": ["Note"]}, 2),
        ("p,q,Sum\n0,0,0\n0,1,1\n1,0,1\n1,1,2\n", "--ignore Sum", {"ignore": ["Sum"]}, 2),
        ("p,q,Sum\n0,0,0\n0,1,1\n1,0,1\n", "--ignore Sum", {"ignore": [2]}, 1),
        ("4 2\n1 1\n1 0\n0 1\n0 0\n", "line 1.*--header", {"header": True}, 2),
        ("2,3,1\n1,0,0\n0,1,0\n1,1,1\n", "line 1.*--header", {"header": True}, 1),
        ("x,y\ny,n\nn,y\nn,n\n", "line 1.*--header", {"header": True}, 1),
        ("{1,1,0}\n{1,0,1}\n{1,0,0}\n", "--input-format table", {"file_format": "table"}, 1),
    ],
)
def test_a_refusal_names_the_option_that_gives_the_right_size(file, text, cause, options, size):
    with pytest.raises(InputError, match=cause):
        load(file(text))
    result = samplecomp.solve(load(file(text), **options), Kind(labelled=False))
    assert (result.lower, result.upper) == (size, size)


@pytest.mark.parametrize(
    "text", ["00,01,10,11", "00 01 10 11", "(0,0)\n(0,1)\n(1,0)\n(1,1)", "[0 0]\n[0 1]\n[1 0]\n[1 1]"]
)
def test_plain_spellings_of_rows(file, text):
    assert load(file(text)).rows() == SQUARE


def test_a_bare_json_list_may_have_a_header(file):
    concepts = load(file('[["p", "q"], [0, 0], [0, 1], [1, 0], [1, 1]]'))
    assert (concepts.point_names, concepts.rows()) == (("p", "q"), SQUARE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"concepts": ["0", "1"], "concepts": ["0"]}', "'concepts' twice"),
        ('# samplecomp: {"labels": [0, 1, 2], "labels": [0, 1]}\n01\n', "'labels' twice"),
        ("0,1,1\n1,0,1\n1,1,1\n2,2,3\n", "line 4: this row"),
        ("fever,cough,rash\n", "--header"),
        ("101,110\n111,100\n", "could be a concept"),
        ("0.3,1\n0.30000000000000004,0\n1,0.3\n", "almost alike"),
        ("@relation r\n@attribute a {0,1}\n@data\n0\n1\n", "does not read"),
    ],
)
def test_other_refusals(file, text, cause):
    with pytest.raises(InputError, match=cause):
        load(file(text))


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n1,2,0\n2,0,1",
        "0,1,2,3\n1,2,3,0\n2,3,0,1\n3,0,1,2",
        "0,0,0\n1,1,1\n2,2,2",
        "0,0,2\n1,0,0\n0,1,1\n1,1,0",
        "0,2,1\n1,0,2\n1,1,0\n0,2,2",
        "1,0,0,0\n0,2,0,0\n0,0,3,0\n0,0,0,4",
        "0.12,0.5\n0.7,0.33\n0.9,0.01",
        "0,1\n0.5,0.25",
        "1.5,170.2\n1.8,65.5\n1.1,80.25",
        "red,red\nred,green\nblue,green\ngreen,blue",
        "none,mild\nmild,severe\nsevere,none",
        "0,abstain\nabstain,1\n1,0",
    ],
)
def test_multiclass_and_real_tables_load(file, text):
    assert load(file(text)).rows() == ConceptClass.from_rows(line.split(",") for line in text.split()).rows()


def test_labels_take_a_table_as_it_stands(file):
    totals = file("p,q,Sum\n0,0,0\n1,1,2\n")
    assert load(totals, labels="0,1,2").rows() == load(totals, labels="all").rows() == [(0, 0, 0), (1, 1, 2)]
    assert load(totals, labels=range(4)).labels == (0, 1, 2, 3)
    with pytest.raises(InputError, match="line 3: '2' is not among --labels"):
        load(totals, labels=[0, 1])
    regions = file("p,q\nEU,NA\nNA,\n")
    assert load(regions, header=True, labels=["EU", "NA"], missing="*").rows() == [("EU", "NA"), ("NA", "*")]
    assert load(file("101,110\n"), labels=[101, 110]).rows() == [(101, 110)]
    assert load("cube:1", labels="0,1,2").labels == (0, 1, 2)


def test_ignore_reaches_every_table_and_must_find_its_column(file):
    numbered, bare = file("p,q,id\n0,1,7\n1,1,8\n"), file('{"concepts": ["017", "118"]}', "class.json")
    for source in [bare, ["017", "118"], file("017\n118\n", "class.txt")]:
        concepts = load(source, ignore=2)
        assert (concepts.rows(), concepts.labels) == ([(0, 1), (1, 1)], (0, 1))
    assert load(f"product({numbered}, {bare})", ignore="id").n_points == 5
    for source in [numbered, "warmuth"]:
        with pytest.raises(InputError, match="--ignore ID: no table"):
            load(source, ignore="ID", labels="all")


def test_the_options_and_the_labels_on_the_command_line(capsys, file):
    path = file("No,p,q,Note\n1,no,yes,ok\n2,yes,yes,new\n")
    for name in ["show", "info"]:
        code, out, _ = command(capsys, name, path, "--ignore", "No", "--ignore", "Note", "--labels", "yes,no")
        assert code == 0 and "2 points, 2 concepts, 2 labels (no, yes)" in " ".join(out.split())


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json"])
@pytest.mark.parametrize(
    "rows",
    [
        [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 2]],
        [[10, 0, 1], [11, 1, 0], [12, 1, 1], [13, 0, 0]],
        [["yes", "NA"], ["?", "no"], ["no", "yes"]],
        [[0, "abstain"], [1, 1]],
        [[9], [0], [1]],
    ],
)
def test_a_saved_class_is_in_no_doubt(tmp_path, rows, suffix):
    concepts = ConceptClass.from_rows(rows)
    save_class(concepts, tmp_path / f"out{suffix}")
    assert load(tmp_path / f"out{suffix}").rows() == concepts.rows()


def spoilt(choose, header, rows, alphabet):
    """The table with one thing added, the options that undo it, and the words that a refusal must have."""
    kind, width = choose.choice(["id", "totals", "remarks", "header", "mark"]), len(rows[0])
    if kind == "header":
        numbers = choose.sample(range(1, width + 1), width) if len(alphabet) == 2 else range(10, 10 + width)
        return [list(map(str, numbers)), *rows], {"header": True}, "--header"
    if kind == "mark":
        row, mark = choose.choice(rows), choose.choice(["?", "NA", "N/A", ""])
        x = choose.randrange(width)
        row[x] = "*"
        marked = [[mark if cell == "*" else cell for cell in row] for row in rows]
        return [*header, *marked], {"missing": "*"}, f"{re.escape(mark)}.*--missing"
    start = choose.choice([0, 1, 500])
    column = {
        "id": [choose.choice(["", "h"]) if start else ""] * len(rows),
        "totals": [str(sum(row.count(label) * i for i, label in enumerate(alphabet))) for row in rows],
        "remarks": [choose.choice(["ok", "check this", "new"]) for _ in rows],
    }[kind]
    if kind == "id":
        column = [f"{prefix}{start + i}" for i, prefix in enumerate(column)]
    if kind == "totals" and alphabet[0][-1].isdigit():
        column = [f"{sum(map(float, row)):g}" for row in rows]
    x = choose.choice([0, width])
    cells = [
        [*row[:x], cell, *row[x:]] for row, cell in zip([*header, *rows], ["extra"] * len(header) + column, strict=True)
    ]
    return cells, {"ignore": x}, f"--ignore {'extra' if header else x}"


@pytest.mark.parametrize("labels", ALPHABETS)
def test_a_spoilt_table_is_never_another_class(file, labels):
    choose, alphabet, refused = random.Random(labels), labels.split(), 0
    for _ in range(150):
        width = choose.randint(3, 6)
        rows = [choose.choices(alphabet, k=width) for _ in range(choose.randint(4, 9))]
        for label in alphabet:  # The columns share every label, and the largest total is no label.
            rows.insert(choose.randint(1, len(rows)), [label] * width)
        header = [[f"p{x}" for x in range(width)]] * choose.randint(0, 1)
        cells, options, cause = spoilt(choose, header, rows, alphabet)
        path, clean = file("\n".join(map(",".join, cells))), ConceptClass.from_rows(rows).rows()
        try:
            assert load(path).rows() == clean, cells
        except InputError as error:
            refused += 1
            assert re.search(cause, str(error)), cells
            assert load(path, **options).rows() == clean, cells
    assert 0 < refused < 150
