"""Time every command, as a process, and its API twin, warm, on a small input and on one about ten times larger.

Each cell is the least of `--repeats` runs after a first one, which fills the caches. Run it on a quiet machine.
"""

import argparse
import contextlib
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pysat.solvers import Cadical300

import samplecomp
from samplecomp import Kind, load, open_result, save, save_figure, verify
from samplecomp.classes.files.samples import read_sample
from samplecomp.classes.graphical import load_model
from samplecomp.encodings import Encoding, read_model, write_encoding
from samplecomp.report.bench import write_bench_reports
from samplecomp.report.class_listing import families_document
from samplecomp.report.listings import table_of
from samplecomp.report.model import model_document
from samplecomp.runtime.environment import environment
from samplecomp.storage.schemes import read_message

FOLDER = "run"
"""Where `bench` and `export lean` write. It is removed before each run, which would otherwise resume."""


class Row(NamedTuple):
    line: str
    """The command, with {} for the input."""
    twin: Callable[[str], Any]
    inputs: tuple[str, ...]


def solved(stem: str) -> Any:
    return open_result(f"{stem}.json")


def compress(stem: str) -> Any:
    scheme = solved(stem).scheme
    return scheme.compress(read_sample(f"{stem}.sample", scheme.concepts))


def reconstruct(stem: str) -> Any:
    scheme = solved(stem).scheme
    return scheme.reconstruct(read_message("message.json", scheme))


def encoding(stem: str) -> Encoding:
    return Encoding(load(f"{stem}.csv"), Kind(), 2)


def drawing(draw: Callable[[str], Any]) -> Callable[[str], None]:
    return lambda given: save_figure(draw(given), "out.png")


# The stems of the files that `prepare` writes. They have 14 and 158 concepts.
FILES = ("halfplanes-4", "halfplanes-13")
ENCODED = ("intervals-4", "intervals-7")  # An encoding grows with the samples: 72 and 1,248.
MULTICLASS = ("piecewise:2,3", "piecewise:4,5")  # 9 and 65 concepts.
MODELS = ("ugm:2,2", "ugm:3,4")  # 13 and 1,065 concepts.
ROWS = [
    Row("version", lambda _: environment.__wrapped__(), ("",)),
    Row("families", lambda _: families_document(), ("",)),
    Row("constructions", lambda _: samplecomp.constructions(), ("",)),
    Row("show {}.csv --out out.json", lambda x: samplecomp.save_class(load(f"{x}.csv"), "out.json"), FILES),
    Row("info {}.csv", lambda x: samplecomp.info(load(f"{x}.csv")), FILES),
    Row("model {} --binomials", lambda x: model_document(load_model(x), binomials=True), MODELS),
    Row("solve {}.csv --out out.json", lambda x: save(samplecomp.solve(load(f"{x}.csv")), "out.json"), FILES),
    Row(
        "resume {}.open --out out.json", lambda x: save(samplecomp.resume(open_result(f"{x}.open")), "out.json"), FILES
    ),
    Row("verify {}.json", lambda x: verify(f"{x}.json"), FILES),
    Row("encode {}.csv --size 2 --out out.cnf", lambda x: write_encoding(encoding(x), "out.cnf"), ENCODED),
    Row("decode {0}.csv {0}.model --size 2", lambda x: encoding(x).decode(read_model(f"{x}.model")), ENCODED),
    Row("construct {}.csv halving", lambda x: samplecomp.construct(load(f"{x}.csv"), "halving"), FILES),
    Row("compress {0}.json {0}.sample", compress, FILES),
    Row("reconstruct {}.json message.json", reconstruct, FILES),
    Row("simplify {}.json --out out.json", lambda x: save(samplecomp.simplify(solved(x)), "out.json"), FILES),
    Row("complete {}.csv --size 2", lambda x: samplecomp.complete(load(f"{x}.csv"), size=2), FILES),
    Row("reduce {} --theorem R3.2", lambda x: samplecomp.reduce(load(x), theorems=["R3.2"]), MULTICLASS),
    Row("check RA.3 --depth {}", lambda x: samplecomp.check("RA.3", depth=int(x)), ("1", "10")),
    Row("search 'unlabelled <= vc' --points {}", lambda x: samplecomp.search("unlabelled <= vc", int(x)), ("3", "4")),
    Row(
        f"bench {{}}.toml --out {FOLDER}",
        lambda x: write_bench_reports(samplecomp.bench(f"{x}.toml", FOLDER)),
        ("jobs-2", "jobs-20"),
    ),
    Row("export results {}.json", lambda x: samplecomp.export(verify(f"{x}.json")), FILES),
    Row("export scheme {}.json", lambda x: samplecomp.export(table_of(verify(f"{x}.json"))), FILES),
    Row(
        "export reduce {} --theorem R3.2",
        lambda x: samplecomp.export(samplecomp.reduce(load(x), theorems=["R3.2"])),
        MULTICLASS,
    ),
    Row(f"export lean {{}}.json --out {FOLDER}", lambda x: samplecomp.export_lean(solved(x), FOLDER), FILES),
    Row("plot class {}.csv --out out.png", drawing(lambda x: samplecomp.plot_class(load(f"{x}.csv"))), FILES),
    Row("plot graph {}.csv --out out.png", drawing(lambda x: samplecomp.plot_one_inclusion(load(f"{x}.csv"))), FILES),
    Row("plot scheme {}.json --out out.png", drawing(lambda x: samplecomp.plot_scheme(verify(f"{x}.json"))), FILES),
    Row("plot model {} --out out.png", drawing(samplecomp.plot_model), ("ugm:2,2", "ugm:" + ",".join("2" * 20))),
    Row(
        "plot reduce {} --theorem R3.2 --out out.png",
        drawing(lambda x: samplecomp.plot_comparison(samplecomp.reduce(load(x), theorems=["R3.2"]))),
        MULTICLASS,
    ),
]


def prepare(sizes: int) -> None:
    """Write the first `sizes` inputs of each row into the current folder."""
    for stem in {*FILES[:sizes], *ENCODED[:sizes]}:
        concepts = load(stem.replace("-", ":"))
        samplecomp.save_class(concepts, f"{stem}.csv")
        save(samplecomp.solve(concepts), f"{stem}.json")
        save(samplecomp.Result(concepts, Kind()), f"{stem}.open")
        Path(f"{stem}.sample").write_text("".join(f"{x},{y}\n" for x, y in enumerate(concepts.rows()[-1])))
    for stem in ENCODED[:sizes]:
        with Cadical300(bootstrap_with=encoding(stem).formula.clauses()) as solver:
            solver.solve()
            Path(f"{stem}.model").write_text(f"v {' '.join(map(str, solver.get_model()))} 0\n")
    for jobs in (2, 20):
        suite = f'classes = ["intervals:4"]\nmethods = "auto"\nkinds = "labelled"\nseeds = "1..{jobs}"\n'
        Path(f"jobs-{jobs}.toml").write_text(suite)
    Path("message.json").write_text('{"kept": []}')


def run_command(line: str) -> None:
    done = subprocess.run([sys.executable, "-m", "samplecomp", *shlex.split(line)], capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"samplecomp {line} failed: {done.stderr.decode()}")


def seconds(job: Callable[[str], Any], given: str) -> float:
    shutil.rmtree(FOLDER, ignore_errors=True)
    Path("out.json").unlink(missing_ok=True)
    start = time.perf_counter()
    job(given)
    return time.perf_counter() - start


def measure(row: Row, given: str, repeats: int) -> list[str]:
    """The twin goes first, so that its first run also compiles whatever the command needs."""
    first = seconds(row.twin, given)
    twin = min((seconds(row.twin, given) for _ in range(repeats)), default=first)
    command = min(seconds(run_command, row.line.format(given)) for _ in range(max(repeats, 1)))
    return [f"`{given:.20}`" if given else "", f"{command:.2f}", f"{twin:.4f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", help="only these commands, such as solve or plot")
    parser.add_argument("--small", action="store_true", help="leave out the larger inputs")
    parser.add_argument("--repeats", type=int, default=1, help="timed runs of each cell; 0 times the first, cold one")
    options = parser.parse_args()
    sizes = 1 if options.small else 2
    print("| Command | Small X | Command (s) | API (s) | Large X | Command (s) | API (s) |")
    print("|---|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        prepare(sizes)
        for row in ROWS:
            if not options.commands or row.line.split()[0] in options.commands:
                cells = [cell for given in row.inputs[:sizes] for cell in measure(row, given, options.repeats)]
                print("|", " | ".join([f"`{row.line.format('X')}`", *cells, *[""] * (6 - len(cells))]), "|", flush=True)


if __name__ == "__main__":
    main()
