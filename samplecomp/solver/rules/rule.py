"""A rule that the user has fixed in part, as a menu for the searches.

No choice is left out for being useless in a free search: every message of the size is listed, and a fixed entry may be
any value, even one that is wrong on the message's own kept example.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from samplecomp.core.labels import UNDEFINED, Label, to_label
from samplecomp.core.scheme import Message
from samplecomp.core.table import TableScheme
from samplecomp.encodings.slots import count_slots
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack_words
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.peeling.examples import Examples
from samplecomp.solver.rules.menu import Menu

Entries = Mapping[Any, Any] | Iterable[Any] | None
"""Values by point, or one for each point with None or `?` where it is open. None leaves all open."""
Predicts = Mapping[Any, Entries] | Callable[[Message], Entries]
Allow = Callable[[Message], object]

OPEN = -2
_MOST_MESSAGES = 500_000


class Rule:
    """`fixed[m, x]` is `OPEN`, or the index in `values` of what message m must say at x, with -1 for `*`.

    `sure[m]` holds the examples that those entries alone get right.
    """

    def __init__(
        self,
        examples: Examples,
        size: int,
        predicts: Predicts | None,
        allow: Allow | None,
        never_keep: Collection[Any],
        never_send: Collection[Any],
    ) -> None:
        self.problem, self.size = examples.problem, size
        menu = _every_message(examples, size)
        blank = menu.table(np.zeros((len(menu.messages), self.problem.n_points), np.int32), menu.offered)
        self.messages = [blank.message(number) for number in range(len(blank))]
        self._numbers = {message: number for number, message in enumerate(self.messages)}
        self._index = {value: place for place, value in enumerate(blank.values)}
        self.fixed = self._fixed(predicts)
        self.values = tuple(self._index)
        offered = np.array([allow is None or bool(allow(message)) for message in self.messages])
        offered[[self.number(message) for message in never_send]] = False
        possible, sure = self._right_under_fixed_entries(examples)
        permitted = pack_words(possible & self._keepable(examples, blank, never_keep))
        self.sure = pack_words(sure) & permitted
        self.menu = self._with_suitable_predictors(replace(menu, offered=offered, permitted=permitted))

    def number(self, given: Any) -> int:
        """Of a `Message`, or of just what it keeps."""
        concepts, kind = self.problem.concepts, self.problem.kind
        kept, bits = given if isinstance(given, Message) else (given, "")
        if not isinstance(kept, Iterable) or not isinstance(bits, str):
            raise InputError(f"{given!r:.60} is not a message")
        items: list[Any] = concepts.examples(kept) if kind.labelled else list(map(concepts.column, kept))
        if not kind.ordered:
            items.sort(key=lambda item: item[0] if kind.labelled else item)
        if (message := Message(tuple(items), bits)) not in self._numbers:
            spelled = f"keeps {items}" + f" with the bits {bits!r}" * bool(bits or kind.bits)
            raise InputError(f"no sample can form a message that {spelled:.100}, at size {self.size} and {kind}")
        return self._numbers[message]

    def _fixed(self, predicts: Predicts | None) -> Array:
        fixed = np.full((len(self.messages), self.problem.n_points), OPEN, np.int32)
        if callable(predicts):
            rows: Iterable[tuple[int, Entries]] = enumerate(map(predicts, self.messages))
        elif isinstance(predicts, Mapping | None):
            rows = ((self.number(message), entries) for message, entries in (predicts or {}).items())
        else:
            raise InputError("predicts must be a mapping from messages to their entries, or a function of a message")
        for number, entries in rows:
            checkpoint()
            for x, value in self._by_point(entries):
                if fixed[number, x] not in (OPEN, index := self._value_index(value)):
                    raise InputError(f"the rule gives one message two values at {self.problem.concepts.point_name(x)}")
                fixed[number, x] = index
        return fixed

    def _by_point(self, entries: Entries) -> list[tuple[int, Any]]:
        concepts = self.problem.concepts
        if isinstance(entries, Mapping | None):
            pairs = [(concepts.column(point), value) for point, value in (entries or {}).items()]
        else:
            pairs = list(enumerate(entries)) if isinstance(entries, Iterable) else []
            if len(pairs) != concepts.n_points:
                raise InputError(f"a predictor needs {concepts.n_points} values, one per point, not {entries!r:.60}")
        blanks = [None] if "?" in concepts.label_index else [None, "?"]
        return [(x, value) for x, value in pairs if value not in blanks]

    def _value_index(self, given: Any) -> int:
        concepts, kind, value = self.problem.concepts, self.problem.kind, to_label(given)
        if value == UNDEFINED and kind.proper:
            return -1
        is_real = kind.epsilon is not None and not kind.proper and not isinstance(value, str)
        if value not in concepts.label_index and not is_real:
            raise InputError(f"the rule predicts {value!s:.60}, which is not a label of {concepts.name}")
        return self._index.setdefault(value, len(self._index))

    def _right_under_fixed_entries(self, examples: Examples) -> tuple[Array, Array]:
        """For each message and example: whether the message can be right on it, and whether it must be."""
        first, last = self.problem.labels_near(self.values)
        labels = self.problem.choices[examples.points, examples.digits]
        possible, sure = np.ones((2, len(self.fixed), len(examples)), bool)
        for points in self.problem.padded_neighbours[examples.points].T:
            said = self.fixed[:, points]
            right = (said != OPEN) & (first[said] <= labels) & (labels <= last[said])
            possible &= right | (said == OPEN)
            sure &= right
        return possible, sure

    def _keepable(self, examples: Examples, blank: TableScheme, never_keep: Collection[Any]) -> Array:
        """For each message, all examples but those with an unwanted label at a point that it keeps."""
        concepts, kind = self.problem.concepts, self.problem.kind
        unwanted: list[Label] = [to_label(label) for label in never_keep]
        for label in set(unwanted) - set(concepts.labels):
            raise InputError(f"{concepts.name} has no label {label!s:.60}")
        if unwanted and kind.tolerance and not kind.labelled:
            raise InputError("an unlabelled table under an epsilon cannot tell which labels are kept")
        labels = self.problem.choices[examples.points, examples.digits]
        keeps = np.zeros((len(blank), concepts.n_points + 1), bool)
        np.put_along_axis(keeps, blank.kept_points, True, axis=1)
        return np.asarray(~(keeps[:, examples.points] & np.isin(labels, [concepts.label_index[y] for y in unwanted])))

    def _with_suitable_predictors(self, menu: Menu) -> Menu:
        """A message that no listed predictor suits cannot be sent."""
        if not self.problem.restricted:
            return replace(menu, offered=menu.can_serve(menu.permitted))
        suits = menu.suits.copy()
        for fixed, said in zip(self.fixed.T, self.problem.labels_of(menu.palette).T, strict=True):
            checkpoint()
            suits[fixed != OPEN] &= fixed[fixed != OPEN, None] == said
        return replace(menu, offered=menu.can_serve(menu.permitted) & suits.any(axis=1), suits=suits)

    def imposed_on(self, table: TableScheme, sent: Array) -> TableScheme:
        """The table of the messages numbered `sent`, with the fixed entries written in."""
        fixed = self.fixed[sent]
        return replace(table, values=self.values, predicts=np.where(fixed == OPEN, table.predicts, fixed))


def _every_message(examples: Examples, size: int) -> Menu:
    problem, kind = examples.problem, examples.problem.kind
    too_many = TooLargeError(f"a rule of size {size} has over {_MOST_MESSAGES:,} messages, too many to list")
    if kind.pays_for_side_information and size > _MOST_MESSAGES.bit_length():
        raise too_many
    slots = [count_slots(kind, kept, size) for kept in range(min(size, problem.longest) + 1)]
    if max(slots) > _MOST_MESSAGES:
        raise too_many
    menu = Menu.whole(examples, np.array(slots), problem.admissible if problem.restricted else problem.rows[:0])
    if len(menu.messages) > _MOST_MESSAGES:
        raise too_many
    return menu
