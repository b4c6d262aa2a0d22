"""The terminal view of `check`."""

from samplecomp.reductions.checks.run import CheckReport
from samplecomp.reductions.checks.statement import Outcome
from samplecomp.report.console import print_lines
from samplecomp.report.phrases import counted


def print_outcome(outcome: Outcome) -> None:
    line = f"{outcome.statement.id:6} {outcome.statement.claim} -- {outcome.summary}"
    print_lines(line, style=None if outcome.passed else "bold")


def print_total(report: CheckReport) -> None:
    failed = [outcome.statement.id for outcome in report.outcomes if not outcome.passed]
    verdict = f"FAILED: {', '.join(failed)}" if failed else "all as expected"
    print_lines(f"{counted(len(report.outcomes), 'statement')} checked; {verdict}", style="bold")
