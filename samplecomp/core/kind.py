"""What a scheme may send and predict.

Each field of `Kind` is declared here and nowhere else. The command line, suites, claims and saved files read `OPTIONS`.
"""

import math
from dataclasses import dataclass, field, fields
from enum import Flag, auto
from fractions import Fraction
from typing import Any, NamedTuple

from samplecomp.core.labels import to_number
from samplecomp.runtime.errors import InputError, TooLargeError

MOST_BITS = 4096
MOST_VOTES = 10_000
MOST_POWER = 100
MOST_GRID = 1_000


class Feature(Flag):
    """A way in which a question departs from the plainest one: a labelled scheme for a binary class."""

    MULTICLASS = auto()
    PARTIAL = auto()
    ROBUST = auto()
    TOLERANCE = auto()
    UNLABELLED = auto()
    PROPER = auto()
    MAJORITY = auto()
    STABLE = auto()
    BITS = auto()
    COUNTED_BITS = auto()
    ORDERED = auto()
    REPEATS = auto()
    SHORT_SAMPLES = auto()
    AGNOSTIC = auto()
    AGNOSTIC_REGRESSION = auto()
    LOSS = auto()
    GRID = auto()


class Option(NamedTuple):
    """How users write a field: `--word`, with a value if there is a `metavar`. `phrase` describes it in a sentence."""

    word: str
    feature: Feature
    type: type
    phrase: str
    help: str
    metavar: str | None = None


def _field(default: Any, *option: Any) -> Any:
    return field(default=default, metadata={"option": Option(*option)})


def loss_named(text: str) -> int | None:
    """The power P of a loss as users write it, or None for the sup loss."""
    if text.lower() in ("sup", "inf"):
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(f"loss must be sup or a whole number, 1 or more, not {text:.60}")
    return int(text)


@dataclass(frozen=True)
class Kind:
    """A kind of scheme; docs/definitions.md defines each field.

    `epsilon` makes the setting regression, by default under the sup loss. It is an exact rational: 0.1 means 1/10.

    >>> print(Kind(labelled=False, proper=True, bits=1))
    proper unlabelled with 1 bit
    """

    labelled: bool = _field(True, "unlabelled", Feature.UNLABELLED, bool, "unlabelled", "Send points, not labels.")
    proper: bool = _field(False, "proper", Feature.PROPER, bool, "proper", "Predict only rows of the class.")
    majority: int | None = _field(
        None, "majority", Feature.MAJORITY, int, "majority-of-{}", "Predict only votes of 1 to V rows.", "V"
    )
    stable: bool = _field(
        False, "stable", Feature.STABLE, bool, "stable", "Dropping unkept examples changes no message."
    )
    bits: int = _field(0, "bits", Feature.BITS, int, "with {} bit{s}", "Also send B bits, free of charge.", "B")
    count_bits: bool = _field(
        False, "count-bits", Feature.COUNTED_BITS, bool, "with bits counted", "Also send bits, counted in the size."
    )
    ordered: bool = _field(
        False, "ordered", Feature.ORDERED, bool, "ordered", "Send the kept examples in a chosen order."
    )
    epsilon: Fraction | float | str | None = _field(
        None, "epsilon", Feature.TOLERANCE, str, "at epsilon {}", "Regression: labels are numbers, right within E.", "E"
    )
    max_sample: int | None = _field(
        None, "max-sample", Feature.SHORT_SAMPLES, int, "for samples of at most {} example{s}",
        "Serve only samples of at most M examples.", "M",
    )  # fmt: skip
    repeats: bool = _field(
        False, "repeats", Feature.REPEATS, bool, "with repeats", "Send a sequence of examples, repeats allowed."
    )
    agnostic: bool = _field(
        False, "agnostic", Feature.AGNOSTIC, bool, "agnostic", "On any sample, do as well as the best concept."
    )
    loss: int | None = _field(
        None, "loss", Feature.LOSS, int, "under the l_{} loss, predicting only labels",
        "Regression under the mean of |error|^P. Needs --epsilon and --max-sample. The default is sup.", "P",
    )  # fmt: skip
    grid: int | None = _field(
        None, "grid", Feature.GRID, int, "(the labels include the multiples of 1/{} in [0, 1])",
        "Add the multiples of 1/G in [0, 1] to the labels, under --loss or agnostic regression.", "G",
    )  # fmt: skip

    def __post_init__(self) -> None:
        if isinstance(self.loss, str):
            object.__setattr__(self, "loss", loss_named(self.loss))
        self._check_sample_and_loss()
        if self.repeats:  # A sequence has an order.
            object.__setattr__(self, "ordered", True)
        if not isinstance(self.bits, int) or self.bits < 0:
            raise InputError(f"bits must be a whole number, 0 or more, not {self.bits}")
        if self.bits > MOST_BITS:
            raise TooLargeError(f"{self.bits} bits is over the limit of {MOST_BITS}")
        if self.majority is not None and (not isinstance(self.majority, int) or self.majority < 1):
            raise InputError(f"a majority needs a whole number of votes, 1 or more, not {self.majority}")
        if (self.majority or 0) > MOST_VOTES:
            raise TooLargeError(f"{self.majority} votes is over the limit of {MOST_VOTES:,}")
        if self.bits and self.count_bits:
            raise InputError("bits and count-bits do not combine: bits are either free or counted")
        if self.proper and self.majority:
            raise InputError("proper and majority do not combine: proper is a majority of one vote")
        if self.epsilon is not None:
            object.__setattr__(self, "epsilon", to_number(self.epsilon, "epsilon"))
            if self.tolerance < 0:
                raise InputError(f"epsilon must be 0 or more, not {self.epsilon}")
            if self.majority:
                raise InputError("majority votes are for binary classes, so they do not combine with epsilon")

    def _check_sample_and_loss(self) -> None:
        for name, most in (("max_sample", math.inf), ("loss", MOST_POWER), ("grid", MOST_GRID)):
            value, word = getattr(self, name), OPTIONS[name].word
            if value is not None and (type(value) is not int or value < 1):
                raise InputError(f"{word} must be a whole number, 1 or more, not {value!s:.60}")
            if (value or 0) > most:
                raise TooLargeError(f"{word} {value} is over the limit of {most:,}")
        if self.loss and (self.epsilon is None or self.max_sample is None):
            raise InputError("a loss needs an epsilon, and a max-sample because its samples may repeat examples")
        if self.grid and not self.weighs_errors:
            raise InputError("a grid changes nothing here: it needs a loss, or agnostic with an epsilon")
        if self.agnostic and self.stable and self.epsilon is None:
            raise InputError("agnostic classification does not combine with stable")

    @property
    def weighs_errors(self) -> bool:
        """Whether a predictor is judged on a sample as a whole, and not on each example alone."""
        return self.loss is not None or (self.agnostic and self.epsilon is not None)

    @property
    def pays_for_side_information(self) -> bool:
        """Whether a larger size gives a kept set more messages, so that some size is always enough."""
        return self.count_bits or self.repeats

    def longest_sample(self, n_points: int) -> int:
        """The most examples in a realizable sample that must be served."""
        return min(n_points, self.max_sample or n_points)

    @property
    def tolerance(self) -> Fraction:
        """`epsilon`, or 0 outside regression."""
        return Fraction(self.epsilon or 0)

    @property
    def most_votes(self) -> float:
        """How many rows may vote in a predictor: one if proper, and infinitely many if any predictor will do."""
        return 1 if self.proper else self.majority or math.inf

    @property
    def features(self) -> Feature:
        """Those of the fields that are switched on. An epsilon of 0 changes no answer, so it is not one."""
        features = Feature(0)
        for name, option in OPTIONS.items():
            if bool(getattr(self, name)) != bool(DEFAULTS[name]):
                features |= option.feature
        if self.agnostic and self.epsilon is not None:
            features |= Feature.AGNOSTIC_REGRESSION
        return features

    def __str__(self) -> str:
        """Adjectives, then "labelled" or "unlabelled", then phrases such as "with 2 bits"."""
        values = {name: getattr(self, name) for name in ("agnostic", "stable", *OPTIONS) if name != "labelled"}
        phrases = [
            OPTIONS[name].phrase.format(value, s="s" * (value != 1))
            for name, value in values.items()
            if value != DEFAULTS[name]
        ]
        if self.weighs_errors and self.loss is None:
            phrases.insert(len(phrases) - bool(self.grid), "under the sup loss, on samples with the class's labels")
        adjectives = [phrase for phrase in phrases if " " not in phrase]
        noun = "labelled" if self.labelled else "unlabelled"
        return " ".join([*adjectives, noun, *(phrase for phrase in phrases if " " in phrase)])


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Kind)}
DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Kind)}
NO_SIDE_INFORMATION: dict[str, Any] = {name: DEFAULTS[name] for name in ("ordered", "repeats", "bits", "count_bits")}
"""The fields that tell apart the messages with one kept set, at their defaults."""

SETTINGS = Feature.MULTICLASS | Feature.PARTIAL | Feature.ROBUST | Feature.TOLERANCE
RESTRICTED = Feature.PROPER | Feature.MAJORITY
SIDE_INFORMATION = Feature.BITS | Feature.COUNTED_BITS | Feature.ORDERED
CLASSICAL = SETTINGS | RESTRICTED | SIDE_INFORMATION | Feature.UNLABELLED | Feature.STABLE
BY_EXAMPLE = CLASSICAL | Feature.REPEATS | Feature.SHORT_SAMPLES | Feature.AGNOSTIC
"""The questions in which a predictor is judged on each example alone. Agnostic classification comes down to these.

Attacks, constructions and checks say what they support in terms of these groups.

Never add a new feature to a group. Add it to each of them that you have thought through, and the rest will refuse it.
"""
WEIGHED = BY_EXAMPLE & ~(Feature.ROBUST | Feature.MAJORITY | Feature.STABLE)
WEIGHED |= Feature.AGNOSTIC_REGRESSION | Feature.LOSS | Feature.GRID
"""What may be asked of a kind that `weighs_errors`."""
