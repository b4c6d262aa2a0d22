"""The streams of samples take turns until the scheme fails or the budget is spent."""

import heapq
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from samplecomp.checking.by_samples import Run
from samplecomp.checking.given import given_scheme
from samplecomp.classes.building import whole
from samplecomp.core.concept_class import Example, Sample
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.runtime import limits
from samplecomp.runtime.errors import OutOfTime, TooLargeError, VerificationError
from samplecomp.schemes.falsifying.shrinking import shrunk
from samplecomp.schemes.falsifying.streams import Streams

_HEAD_START = 2_000
"""The work that the shortest samples get before the other streams join."""
_WORK_PER_SAMPLE = 4
_MOST_DROPS = 6
"""Only the shortest samples have every unkept example dropped, to test stability."""
_MOST_WAITING_ROWS = 500
_MOST_REMEMBERED_CELLS = 2_000_000
_SAMPLES_PER_REPORT = 100_000
_SHRINKING_SECONDS = 5
_LAST_ROWS_SECONDS = 1


class FailingSample(list[Example]):
    """A list of (column, label) pairs. `reason` says what goes wrong on it.

    `error` is that as a `VerificationError`. Raise it to see the traceback of an exception in the scheme's code.
    """

    def __init__(self, error: VerificationError) -> None:
        super().__init__(error.sample or ())
        self.error, self.reason = error, str(error)

    def __bool__(self) -> bool:
        """True even if empty, so that `if falsify(scheme)` does not overlook a failure on the empty sample."""
        return True


def falsify(
    scheme: Scheme | Result,
    *,
    time_limit: float | None = 10,
    most_samples: int | None = None,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> FailingSample | None:
    """A minimal sample that the scheme fails on, as a list of (column, label) pairs with a `reason`, or else None.

    This is a test and never a verification: None says only that no sample that was tried fails. `certify` verifies.
    The test ends at the time limit, after `most_samples` samples, or when it has tried them all.
    """
    test = _Test(given_scheme(scheme, "falsify"), random.Random(whole(seed, "the seed")))
    most = None if most_samples is None else whole(most_samples, "most_samples", 1)
    say_verdict = progress or limits.progress  # Not through `reporting`, which drops lines that come close together.
    with limits.reporting(progress):
        try:
            with suppress(OutOfTime), limits.within(time_limit):
                test.run(most)
            with suppress(OutOfTime), limits.overtime(_LAST_ROWS_SECONDS):
                test.check_rows()
        except VerificationError as error:
            fault = error
        else:
            if not test.n_tried and test.all_up_to is not None:
                raise OutOfTime("the time limit passed before any sample was tried")
            say_verdict(f"No failure on {test.summary()}. This is a test, not a verification.")
            return None
        with limits.within(time_limit and max(time_limit, _SHRINKING_SECONDS)):
            failing = FailingSample(shrunk(test.scheme, fault))
        say_verdict(f"Failed: {failing.reason}")
        return failing


class _Test:
    def __init__(self, scheme: Scheme, rng: random.Random) -> None:
        self.scheme, self._rng, self._run = scheme, rng, Run(scheme)
        self._streams = Streams(scheme.concepts, scheme.kind, rng)
        self.n_tried = self._longest_tried = self._n_rows = 0
        self.all_up_to: int | None = -1
        """Every sample of at most this length has been tried. None once that holds for every length."""

    def summary(self) -> str:
        tried = f"{self.n_tried:,} samples of up to {self._longest_tried:,} examples"
        if self.all_up_to is None:
            return f"{tried}, among them every {'realizable ' * self.scheme.agnostic}sample"
        return tried if self.all_up_to < 1 else f"{tried}, among them all of up to {self.all_up_to}"

    def run(self, most_samples: int | None) -> None:
        for sample, n_drops in islice(self._samples(), most_samples):
            limits.checkpoint()
            try:
                self._try(sample, n_drops)
            except TooLargeError:  # A scheme of a large graphical model may have a limit on its samples.
                if self.scheme.concepts.listable or not self.n_tried:
                    raise
                continue
            if len(self._run.new_rows) > min(self._n_rows // 4, _MOST_WAITING_ROWS):
                self.check_rows()
            self.n_tried += 1
            self._longest_tried = max(self._longest_tried, len(sample))
            if not self.n_tried % _SAMPLES_PER_REPORT:
                limits.progress(f"no failure so far on {self.summary()}")

    def _try(self, sample: Sample, n_drops: int) -> None:
        run = self._run
        message = run.send(sample)
        if n_drops:
            places = run.unkept(sample, message)
            run.check_drops(sample, message, places if len(places) <= n_drops else self._rng.sample(places, n_drops))

    def check_rows(self) -> None:
        rows = self._run.new_rows
        self._run.check_new_rows()
        self._streams.remember(rows)
        self._n_rows += len(rows)
        if len(self._run.predictors) * (self.scheme.concepts.n_points + 10) > _MOST_REMEMBERED_CELLS:
            self._run = Run(self.scheme)

    def _samples(self) -> Iterator[tuple[Sample, int]]:
        """Each sample, and how many drops to try on it.

        The stream that has had the least work goes next. Work is counted, not timed, so a seed fixes the order.
        """
        streams, kind = self._streams, self.scheme.kind
        shortest, others = streams.shortest_first(), streams.adversarial()
        turns = [(0.0, 0, shortest), *((_HEAD_START, number, stream) for number, stream in enumerate(others, 1))]
        while True:
            done, number, stream = heapq.heappop(turns)
            if (sample := next(stream, None)) is None:
                if stream is shortest:
                    self.all_up_to = None
                    return
                continue
            n_drops = kind.stable * (len(sample) if stream is shortest else min(len(sample), _MOST_DROPS))
            work = (_WORK_PER_SAMPLE + len(sample)) * (1 + n_drops / 4)
            if stream is shortest:
                self.all_up_to = len(sample) - 1
            else:  # These first write out a concept.
                work += _WORK_PER_SAMPLE + self.scheme.concepts.n_points / 2
            heapq.heappush(turns, (done + work, number, stream))
            yield sample, n_drops
