"""The statements of the graphical-models paper."""

from fractions import Fraction
from functools import partial
from itertools import combinations, product

from samplecomp.checking.definitions import require
from samplecomp.classes.dimensions.vc import vc_dimension
from samplecomp.classes.graphical import Distributions, GraphicalClass, is_distribution, parse_ugm
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.result import Result
from samplecomp.core.scheme import Predictor
from samplecomp.reductions.catalogue import run_on_samples
from samplecomp.reductions.checks import graphical_schemes as schemes
from samplecomp.reductions.checks.graphical_printed import is_partial_cube, one_inclusion_distances, without_gate
from samplecomp.reductions.checks.statement import Expected, Finding, Statement
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.graphical.tables import PrintedTableScheme, from_paper_order, printed_table
from samplecomp.solver.solve import solve

_MODELS = (
    *("2,2:0-1", "2,3:0-1", "2,2", "2,3", "3,3", "2,2,2", "2,2,2:0-1", "2,2,2:0-1,1-2"),
    *("2,2,2:0-1,0-2,1-2", "2,5", "2,2,3", "3,4", "2,6", "2,2,2,2"),
)


def _concept(word: str) -> Predictor:
    return tuple(label for _, label in from_paper_order(word))


def _searched_vc(concepts: ConceptClass) -> int:
    """From the table alone, so that the formula for graphical models plays no part."""
    found = vc_dimension(ConceptClass(concepts.table))
    checkpoint()  # A search that the time limit cut short is no verdict.
    return found.lower


def _solved(concepts: ConceptClass, kind: Kind, seed: int) -> Result:
    result = solve(concepts, kind, seed=seed, time_limit=None)
    checkpoint()
    return result


def _lower_bound(depth: int, seed: int) -> Finding:
    square = list(product((0, 1), repeat=2))
    classes = [ConceptClass.from_rows(rows) for n in range(1, 5) for rows in combinations(square, n)]
    classes += [parse_ugm(arguments) for arguments in _MODELS[2 : 2 + min(depth, 2)]]
    counterexample = None
    for concepts in classes:
        vc, rows = _searched_vc(concepts), " ".join("".join(map(str, row)) for row in concepts.rows())
        unlabelled = _solved(concepts, Kind(labelled=False), seed).lower
        require(unlabelled is not None and unlabelled >= vc, f"{{{rows}}} has unlabelled size {unlabelled}, VC {vc}")
        if counterexample is None and (labelled := _solved(concepts, Kind(), seed).scheme) and labelled.size < vc:
            run_on_samples(labelled)
            counterexample = f"{{{rows}}} has VC dimension {vc} and a labelled scheme of size {labelled.size}"
    return Finding(len(classes), counterexample=counterexample, note="for unlabelled schemes")


def _two_bits(depth: int, seed: int) -> Finding:
    concepts, joined = parse_ugm("2,2"), parse_ugm("2,2:0-1")
    absent = set(product((0, 1), repeat=4)) - set(concepts.rows())
    require(absent == set(map(_concept, ["0000", "1100", "0011"])), f"two independent bits miss the rows {absent}")
    require(list(concepts.binomials()) == [(0, 3, 1, 2)], "the binomial is not p00 p11 - p01 p10")
    require(_searched_vc(concepts) == 3, "two independent bits do not have VC dimension 3")
    for row in concepts.rows():
        pair = concepts.distributions(row)
        require(pair.concept == row and all(is_distribution(concepts.model, p) for p in pair), f"no P, Q give {row}")
    found = f"with the edge that Example 2.1 lists there are {joined.n_concepts} concepts, not {concepts.n_concepts}"
    return Finding(
        concepts.n_concepts, "concepts", found if joined.rows() != concepts.rows() else None, "without the edge"
    )


def _not_a_com(depth: int, seed: int) -> Finding:
    bits = parse_ugm("2,2")
    square = [bits.rows().index(_concept(word)) for word in ("0010", "0110", "1110", "1010")]
    gateless = [bits.rows()[vertex] for vertex in without_gate(one_inclusion_distances(bits.table), square)]
    require(gateless == [_concept("0001")], f"the vertices without a gate in the paper's square are {gateless}")
    models = [parse_ugm(arguments) for arguments in _MODELS[: min(6 + 2 * depth, 11)]]
    for concepts in models:
        embeds = is_partial_cube(one_inclusion_distances(concepts.table))
        require(embeds == concepts.model.is_complete, f"{concepts.name} is {'' if embeds else 'not '}a partial cube")
    incomplete = sum(not concepts.model.is_complete for concepts in models)
    return Finding(incomplete, note="it is not even a partial cube")


def _table(number: int, absent: list[str]) -> ConceptClass:
    """The class of the table's rows, once the table is shown to be a proper scheme of size 3 for it."""
    table, rows = printed_table(number), set(product((0, 1), repeat=4)) - set(map(_concept, absent))
    require(set(table) == rows, f"the rows of Table {number} are not its class")
    sets = [kept for row in table.values() for kept in row]
    require(len(set(sets)) == len(sets), f"Table {number} uses a set twice")
    for concept, row in table.items():
        require(all(concept[x] == y for kept in row for x, y in kept), f"Table {number} has a set in the wrong row")
    concepts = ConceptClass.from_rows(table)
    scheme = run_on_samples(PrintedTableScheme(concepts, number))
    require(scheme.size == _searched_vc(concepts) == 3, f"Table {number} or its class does not have size 3")
    return concepts


def _proposition_3_1(depth: int, seed: int) -> Finding:
    concepts = _table(1, ["0000", "1100", "0011"])
    require(sorted(concepts.rows()) == parse_ugm("2,2").rows(), "Table 1 does not list two independent bits")
    return Finding(concepts.n_concepts, "concepts", note=f"the least size is {_solved(concepts, Kind(), seed).upper}")


def _tables_2_and_3(depth: int, seed: int) -> Finding:
    _table(2, ["0011"])
    rows = set(_table(3, ["1100", "0011"]).rows())
    shapes = [shape for shape in product(range(2, 4 + min(depth, 2)), repeat=2) if shape != (2, 2)]
    for height, width in shapes:
        corner = ConceptClass(GraphicalClass([height, width]).table[:, [0, 1, width, width + 1]])
        require(set(corner.rows()) == rows, f"a binomial of ugm:{height},{width} does not see the rows of Table 3")
    needed = {"0000": "00**", "0101": "0**1", "0110": "0*1*", "1001": "*0*1", "1010": "*01*", "1111": "**11"}
    needed |= {"0001": "00*1", "0010": "001*", "0111": "0*11", "1011": "*011"}
    for concept, sets in printed_table(3).items():
        word = next((kept for row, kept in needed.items() if _concept(row) == concept), "****")
        common = set(sets[0]).intersection(*sets)
        require(common == set(from_paper_order(word)), f"Remark 3.2 does not match Table 3 at the concept {concept}")
    return Finding(2 + len(shapes))


def _example_3_4(depth: int, seed: int) -> Finding:
    scheme, concepts = schemes.build("ugm-2xk", "2,3"), parse_ugm("2,3")
    require(_searched_vc(concepts) == 4 and len(list(concepts.binomials())) == 3, "ugm:2,3 is not as described")
    p, q = (tuple(Fraction(n, 100) for n in row) for row in [(12, 12, 6, 28, 28, 14), (9, 9, 72, 1, 1, 8)])
    require(is_distribution(concepts.model, p) and is_distribution(concepts.model, q), "P or Q is not in the model")
    concept = Distributions(p, q).concept
    require(concept == (1, 1, 0, 1, 1, 1), f"P and Q induce {concept}")
    message = scheme.compress(enumerate(concept))
    require(message.kept == concepts.sample({"x00": 1, "x01": 1, "x02": 0, "x12": 1}), f"the message is {message}")
    require(scheme.decode(message) == concept, "the concept is not reconstructed")
    second = concepts.sample({"x00": 1, "x01": 1, "x11": 1, "x12": 1})
    predictor = scheme.decode(message := scheme.encode(second))
    require(message.kept == second and predictor == (1, 1, 0, 0, 1, 1), f"the second sample gives {predictor}")
    require(predictor not in concepts, "the second predictor is a concept after all")
    return Finding(2, "samples")


def _vc_is_rank(depth: int, seed: int) -> Finding:
    models = [parse_ugm(arguments) for arguments in _MODELS[: 7 + 3 * depth]]
    for concepts in models:
        require(_searched_vc(concepts) == concepts.known_vc, f"the VC dimension of {concepts.name} is not as computed")
    return Finding(len(models))


_HOLDS, _FAILS = Expected.HOLDS, Expected.FAILS_AS_PRINTED

STATEMENTS = (
    Statement("G1", "no scheme is smaller than the VC dimension", _FAILS, _lower_bound),
    Statement("G2.1", "the first example has 13 concepts and VC dimension 3", _FAILS, _two_bits, ("G2.2", "G2.3")),
    Statement("GS3.1", "an incomplete graph never gives the tope graph of a COM", _HOLDS, _not_a_com),
    Statement("G3.1", "Table 1 compresses two independent bits to 3 examples", _HOLDS, _proposition_3_1, ("GT1",)),
    Statement("GT3", "Tables 2 and 3 are schemes, as Remarks 3.1 and 3.2 say", _HOLDS, _tables_2_and_3, ("GT2",)),
    Statement("G3.2", "k + 1 examples determine a concept of the 2 x k model", _HOLDS, schemes.lemma_3_2),
    Statement("G3.3", "the algorithm compresses the 2 x k model to k + 1 examples", _FAILS, schemes.theorem_3_3),
    Statement("G3.4", "the worked example on the 2 x 3 model", _HOLDS, _example_3_4),
    Statement("G3.5", "the algorithm, slice by slice, compresses a path to size VC", _FAILS, schemes.theorem_3_5),
    Statement("G3.6", "the same compresses two cliques to size VC", _FAILS, schemes.corollary_3_6),
    Statement("G4.1", "past the paper: VC is the rank, less 1 for a complete graph", _HOLDS, _vc_is_rank),
    *(
        Statement(
            f"G4.{number}",
            f"past the paper: every graph has a {kind} scheme of size VC",
            _HOLDS,
            partial(schemes.any_graph, name, kind),
        )
        for number, name, kind in [
            (2, "ugm-labelled", "stable labelled"),
            (3, "ugm-unlabelled", "stable unlabelled"),
            (4, "ugm-proper", "proper labelled"),
        ]
    ),
)
