"""The definition of a scheme, applied to one sample after another. The faster checks are tested against this one."""

from itertools import islice
from typing import NoReturn

from samplecomp.checking.definitions import is_right
from samplecomp.core.concept_class import Example, Sample
from samplecomp.core.samples import all_samples, count_samples
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.core.table import Row, TableScheme
from samplecomp.runtime.errors import InputError, TooLargeError, VerificationError
from samplecomp.runtime.limits import checkpoint, progress

MOST_SAMPLES = 2_000_000
_TESTED_SAMPLES = 500


def tabulate_by_samples(scheme: Scheme, most_samples: int = MOST_SAMPLES) -> TableScheme:
    """Run `scheme` as a black box on every sample, and raise `VerificationError` at its first fault.

    The table that this returns holds what was sent. `verify_table` checks that its rows are of the scheme's kind.
    """
    concepts, longest = scheme.concepts, scheme.kind.max_sample
    n_samples = count_samples(concepts, most_samples, longest)
    if n_samples is None:
        raise TooLargeError(f"{concepts.name} has over {most_samples:,} samples, too many to run a scheme on each")
    run, sent = Run(scheme), {}
    for done, sample in enumerate(all_samples(concepts, longest), 1):
        if not done % 4096:
            progress(f"compressing sample {done:,} of {n_samples:,}")
        message = run.send(sample)
        if scheme.kind.stable:
            sent[sample] = message
    serves = run.maximal_samples(sent)
    rows = [Row(message, predictor, tuple(serves[message])) for message, predictor in run.predictors.items()]
    return TableScheme.from_rows(concepts, scheme.kind, rows)


class Run:
    """A scheme under test, and the predictor of each message that it has sent so far."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.predictors: dict[Message, Predictor] = {}
        self._right_on: dict[Message, set[Example]] = {}

    def send(self, sample: Sample) -> Message:
        """The message keeps part of the sample, is no larger than the size, and its predictor is right on all of it."""
        scheme = self.scheme
        kept, bits = scheme.encode(sample)
        message = Message(tuple(kept), bits)
        if not set(kept) <= (set(sample) if scheme.kind.labelled else {x for x, _ in sample}):
            self._fail(sample, f"keeps {list(kept)}, which is not part of it")
        if len(kept) + scheme.kind.count_bits * len(bits) > scheme.size:
            self._fail(sample, f"passes its size of {scheme.size}")
        if message not in self.predictors:
            self.predictors[message], self._right_on[message] = self._decoded(message, sample), set()
        for example in set(sample) - self._right_on[message]:
            if not is_right(scheme.concepts, scheme.kind, self.predictors[message], *example):
                self._fail(sample, f"is wrong at point {scheme.concepts.point_name(example[0])}")
            self._right_on[message].add(example)
        return message

    def maximal_samples(self, sent: dict[Sample, Message]) -> dict[Message, list[Sample]]:
        """The largest samples that use each message, once it is checked that the scheme is stable.

        By induction, it is enough that dropping one unkept example never changes the message.
        """
        not_maximal = set()
        for sample, message in sent.items():
            checkpoint()
            for i, (x, label) in enumerate(sample):
                if ((x, label) if self.scheme.kind.labelled else x) in message.kept:
                    continue
                smaller = sample[:i] + sample[i + 1 :]
                if sent[smaller] != message:
                    name = self.scheme.concepts.point_name(x)
                    self._fail(sample, f"is not stable: dropping the unkept point {name} changes the message")
                not_maximal.add(smaller)
        serves: dict[Message, list[Sample]] = {message: [] for message in self.predictors}
        for sample, message in sent.items():
            if sample not in not_maximal:
                serves[message].append(sample)
        return serves

    def _decoded(self, message: Message, sample: Sample) -> Predictor:
        try:
            predictor = tuple(self.scheme.decode(message))
        except InputError as error:
            self._fail(sample, f"cannot decode its own message: {error}")
        if len(predictor) != self.scheme.concepts.n_points:
            self._fail(sample, f"predicts {len(predictor)} labels for {self.scheme.concepts.n_points} points")
        return predictor

    def _fail(self, sample: Sample, fault: str) -> NoReturn:
        written = ", ".join(f"({self.scheme.concepts.point_name(x)}, {label})" for x, label in sample)
        raise VerificationError(f"on the sample {{{written}}} the scheme {fault}")


def try_some_samples(scheme: Scheme) -> None:
    """A test, and no verification: the first few short samples, and the first few of any length."""
    run = Run(scheme)
    for most_examples in (min(2, scheme.kind.max_sample or 2), scheme.kind.max_sample):
        for sample in islice(all_samples(scheme.concepts, most_examples), _TESTED_SAMPLES):
            run.send(sample)
