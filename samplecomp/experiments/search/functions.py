"""A user's function as it is now, for workers in other processes."""

import pickle
import sys
import sysconfig
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

import cloudpickle

from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError

Predicate = Callable[[ConceptClass], object]

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


@dataclass
class _Snapshot:
    pickled: bytes

    @cached_property
    def _function(self) -> Predicate:
        function: Predicate = pickle.loads(self.pickled)
        return function

    def __call__(self, concepts: ConceptClass) -> object:
        return self._function(concepts)


def snapshot(function: Predicate) -> Predicate:
    """A copy with the data that it reads. A worker that imported the user's modules would miss changes since import."""
    registered = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            if _is_users(module) and module.__name__ == name and name not in registered:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return _Snapshot(cloudpickle.dumps(function))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"the function cannot be sent to a worker: {error}; make that object inside it") from None


def _is_users(module: object) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if not isinstance(file, str) or not file.endswith(".py") or file.startswith(_STANDARD_LIBRARY):
        return False
    return "-packages/" not in file and vars(module)["__name__"].partition(".")[0] != "samplecomp"
