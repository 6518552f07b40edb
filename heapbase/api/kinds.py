"""The module that can rebuild and check each kind of table. Each is imported only when it is needed."""

from importlib import import_module
from types import ModuleType

from heapbase_builder.errors import StoreError
from heapbase_builder.messages import Message
from heapbase_builder.store.manifest import Manifest

_MODULES = {
    "game": "heapbase.engine.kinds.game",
    "task": "heapbase.engine.kinds.task",
    "family": "heapbase.engine.kinds.family",
    "grundy": "heapbase.engine.kinds.grundy",
    "periods": "heapbase.engine.kinds.periods",
    "classic": "heapbase.classics.stored",
}


def kind_of(manifest: Manifest) -> ModuleType:
    if manifest.kind not in _MODULES:
        raise StoreError(Message("store.unknown_kind", name=manifest.name, kind=manifest.kind))
    return import_module(_MODULES[manifest.kind])
