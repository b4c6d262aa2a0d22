"""What a command imports, seen in a new process."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from samplecomp.cli.app import app
from samplecomp.cli.main import _MODULE_OF, run

SAVED = Path(__file__).parents[1] / "storage" / "format-1"
SCRIPT = """
import json, sys
from samplecomp.cli.main import run
assert run(sys.argv[1:]) == 0
print("\\n" + json.dumps([name.removeprefix("samplecomp.") for name in sys.modules if name.startswith("samplecomp.")]))
"""


def started(*arguments, **variables):
    """The output, and the modules that were loaded."""
    command = [sys.executable, "-c", SCRIPT, *map(str, arguments)]
    out = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | variables).stdout
    printed, _, modules = out.rstrip().rpartition("\n")
    return printed, json.loads(modules)


@pytest.fixture(scope="module")
def module_of():
    run(["--help"])
    return {name: command.callback.__module__.split(".")[-1] for name, command in app.commands.items()}


def test_each_command_is_looked_for_in_its_module(module_of):
    assert {name: _MODULE_OF.get(name, name) for name in module_of} == module_of


@pytest.mark.parametrize("name", ["counting", "refutation"])
def test_verify_loads_no_other_command_and_no_search_code(name):
    _, modules = started("verify", SAVED / f"{name}.json", "--explain", "--table")
    assert [module for module in modules if module.startswith("cli.commands.")] == ["cli.commands.verify"]
    assert not [module for module in modules if module.startswith(("solver", "encodings", "backends"))]


def test_help_and_completion_list_every_command(module_of):
    assert set(module_of) <= set(started("--help")[0].split())
    completed, _ = started(_SAMPLECOMP_COMPLETE="bash_complete", COMP_WORDS="samplecomp ", COMP_CWORD="1")
    assert set(completed.split()) == {f"plain,{name}" for name in module_of}


def test_completion_is_installed_once_and_keeps_the_start_up_file(tmp_path):
    (tmp_path / ".bashrc").write_text("alias ll='ls -l'")
    for _ in range(2):
        started("--install-completion", HOME=str(tmp_path), SHELL="/bin/bash")
    alias, completion = (tmp_path / ".bashrc").read_text().splitlines()
    assert alias == "alias ll='ls -l'" and "bash_source" in completion


def test_help_shows_no_python_types(module_of, capsys):
    for name in module_of:
        assert run([name, "--help"]) == 0
    assert not re.search(r"<\w+>", capsys.readouterr().out)


def test_a_small_solve_loads_no_heavy_library(tmp_path):
    path = tmp_path / "class.txt"
    path.write_text("\n".join(f"{row:06b}" for row in range(3, 64, 2)))
    script = SCRIPT + "assert not {'numba', 'rich', 'scipy', 'igraph', 'networkx', 'psutil'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script, "solve", path], capture_output=True, check=True)
