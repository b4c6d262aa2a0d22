"""The reference encoding on kept examples, for stable schemes. It is frozen: any change needs a new result format.

It is satisfiable whenever a stable scheme of the size exists. Given one, let `kept` say which examples each sample
keeps, let `sends` say which message a sample sends if it keeps all of itself, and read `right` and `picks` off the
predictors, as in `reference`. Each method says why its clauses then hold. Automorphisms map such assignments to each
other, and the one whose `kept` variables are least meets the symmetry clauses.

A scheme serves every sample, so any samples that cannot be served together refute it.
"""

from itertools import combinations

from samplecomp.checking.clashes import read_samples
from samplecomp.checking.definitions import Example, require
from samplecomp.checking.reference import Reference, Sample, messages_within
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import StableRefutation
from samplecomp.core.kind import Kind
from samplecomp.runtime.limits import checkpoint, require_memory

_MOST_SPARE_EXAMPLES = 3
_BYTES_PER_EXAMPLE = 400


class KeptEncoding(Reference):
    """The `clauses` that a proof must refute. Its symmetries are checked on the way.

    `kept[sample][example]` is the variable for "this sample keeps this example". `kept_if_added[sample][example]` is
    that variable for the sample with the example added.
    """

    def __init__(self, concepts: ConceptClass, kind: Kind, refutation: StableRefutation) -> None:
        require(kind.stable, "a refutation on kept examples holds for stable schemes only")
        super().__init__(concepts, kind, refutation.refutes)
        self.rivals: dict[Example, list[Example]] = {example: [] for example in self.examples}
        for first, second in self.conflicts:
            self.rivals[first].append(second)
        self.kept: dict[Sample, dict[Example, int]] = {}
        self.kept_if_added: dict[Sample, dict[Example, int]] = {}
        for sample in self._with_subsamples(refutation):
            self._keep_limits()
            self.kept[sample] = {example: self.variable("kept", sample, example) for example in sample}
            self.kept_if_added[sample] = {}
            self._drop_unkept(sample)
            self._limit_size(sample)
        # With labels and free predictors, telling rivals apart says all that there is to say about the predictors.
        needs_predictors = not kind.labelled or self.right_sets is not None
        for sample in self.kept:
            self._keep_limits()
            self._tell_rivals_apart(sample)
            if needs_predictors and len(sample) <= self.size:
                self._send(sample)
        self.add_predictors()
        for permutation in refutation.symmetries:
            self.break_symmetry(permutation)

    def _with_subsamples(self, refutation: StableRefutation) -> list[Sample]:
        """The listed samples and all that lie inside them, shortest first."""
        waiting, found = [], set()
        for ref in refutation.samples:
            labels = read_samples(self.concepts, self.offered, (ref.concept,), ref.points)[0].tolist()
            waiting.append(tuple(zip(ref.points, labels, strict=True)))
        n_examples = 0
        while waiting:
            if (sample := waiting.pop()) not in found:
                checkpoint()
                n_examples += len(sample)
                require_memory(n_examples * len(sample) * _BYTES_PER_EXAMPLE, "the reference encoding")
                found.add(sample)
                waiting += [sample[:place] + sample[place + 1 :] for place in range(len(sample))]
        return sorted(found, key=lambda sample: (len(sample), sample))

    def _drop_unkept(self, sample: Sample) -> None:
        """Without an example that it does not keep, a sample keeps the same examples."""
        kept = self.kept[sample]
        for place, dropped in enumerate(sample):
            smaller = sample[:place] + sample[place + 1 :]
            unless = self.kept_if_added[smaller][dropped] = kept[dropped]
            for example, in_smaller in self.kept[smaller].items():
                self.clauses += [[unless, -kept[example], in_smaller], [unless, kept[example], -in_smaller]]

    def _limit_size(self, sample: Sample) -> None:
        """No `size + 1` examples are all kept. A long sample need only drop one, as its subsamples are limited too."""
        unkept = [-kept for kept in self.kept[sample].values()]
        if len(sample) > self.size + _MOST_SPARE_EXAMPLES:
            self.clauses.append(unkept)
        elif len(sample) > self.size:
            self._add_many(map(list, combinations(unkept, self.size + 1)))

    def _tell_rivals_apart(self, sample: Sample) -> None:
        """An added example that is not kept leaves the predictor as it is, and none is right on two rivals."""
        added = self.kept_if_added[sample]
        for example, kept in added.items():
            self.clauses += [[kept, added[rival]] for rival in self.rivals[example] if rival in added]

    def _send(self, sample: Sample) -> None:
        """A sample that keeps all of itself sends a message that is right on it, and on any unkept added example."""
        messages = [m for m in messages_within(self.concepts, self.kind, sample, self.size) if len(m[0]) == len(sample)]
        self.uses[sample] = {message: self.variable("sends", sample, message) for message in messages}
        self.clauses.append([*(-kept for kept in self.kept[sample].values()), *self.uses[sample].values()])
        for message, sends in self.uses[sample].items():
            self._keep_limits()
            self.clauses += [[-sends, self.variable("right", message, example)] for example in sample]
            for example, kept in self.kept_if_added[sample].items():
                self.clauses.append([-sends, kept, self.variable("right", message, example)])

    def break_symmetry(self, permutation: tuple[int, ...]) -> None:
        """The first `kept` variables, read as a word, are no greater than their images."""
        image = self._automorphism(permutation)
        pairs = (
            (own, self.variable("kept", tuple(sorted(map(image.__getitem__, sample))), image[example]))
            for sample, kept in self.kept.items()
            for example, own in kept.items()
        )
        self._prefer_first(pairs, permutation)
