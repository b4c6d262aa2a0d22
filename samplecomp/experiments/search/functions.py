"""A user's function as it is now, for workers in other processes."""

import dis
import io
import pickle
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError

Predicate = Callable[[ConceptClass], object]

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_CACHED = type(lru_cache(len))


@dataclass
class _Snapshot:
    pickled: bytes

    @cached_property
    def _unpickled(self) -> tuple[Predicate, dict[str, ModuleType]]:
        function, imported = pickle.loads(self.pickled)
        return function, imported

    def __call__(self, concepts: ConceptClass) -> object:
        function, imported = self._unpickled
        displaced = {name: sys.modules[name] for name in imported if name in sys.modules}
        sys.modules.update(imported)
        try:
            return function(concepts)
        finally:
            for name in imported:
                del sys.modules[name]
            sys.modules.update(displaced)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also copies cached functions, which pickle would only name, and notes what the copied code imports."""

    def __init__(self, stream: io.BytesIO, users: Collection[str]) -> None:
        super().__init__(stream)
        self.users, self.imported_words = users, set[str]()

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, CodeType):
            self.imported_words.update(_imported_words(item))
        if isinstance(item, _CACHED) and item.__module__ in (*self.users, "__main__"):
            return _cached, (item.__wrapped__, item.cache_parameters())
        return super().reducer_override(item)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _imported_words(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        is_text = step.opname == "LOAD_CONST" and isinstance(step.argval, str)
        if step.opname in ("IMPORT_NAME", "IMPORT_FROM") or (is_text and "import_module" in code.co_names):
            yield from step.argval.split(".")


def snapshot(function: Predicate) -> Predicate:
    """A copy with the data that it reads. A worker that imported the user's modules would miss changes since import."""
    users = {name: each for name, each in list(sys.modules.items()) if _is_users(each) and each.__name__ == name}
    with ExitStack() as stack:
        for name in users.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(users[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, users[name])
        try:
            return _Snapshot(_with_its_imports(function, users))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"the function cannot be sent to a worker: {error}; make that object inside it") from None


def _with_its_imports(function: Predicate, users: dict[str, ModuleType]) -> bytes:
    """The function, pickled with the user's modules that it imports as it runs. Those may import others in turn."""
    imported: dict[str, ModuleType] = {}
    while True:
        pickler = _Pickler(stream := io.BytesIO(), users)
        pickler.dump((function, imported))
        needed = {name: module for name, module in users.items() if name.rpartition(".")[2] in pickler.imported_words}
        if needed.keys() <= imported.keys():
            return stream.getvalue()
        imported |= needed


def _is_users(module: object) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if not isinstance(file, str) or not file.endswith(".py") or file.startswith(_STANDARD_LIBRARY):
        return False
    return "-packages/" not in file and vars(module)["__name__"].partition(".")[0] != "samplecomp"
