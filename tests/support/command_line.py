"""Running a command in this process."""

import json
from typing import NamedTuple

from samplecomp.cli.main import run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def document(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def command(capsys, *arguments):
    return Outcome(run(list(map(str, arguments))), *capsys.readouterr())
