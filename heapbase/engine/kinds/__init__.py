"""One module for each kind of table, named as in the manifest, with two functions:

rebuild(store, manifest, progress) -> Manifest    build the table again from what its manifest says
first_fault(session, relations, progress) -> str | None    after the hashes: what is wrong with its rows
"""

from importlib import import_module
from types import ModuleType

from heapbase_builder.errors import StoreError
from heapbase_builder.store.manifest import Manifest


def kind_of(manifest: Manifest) -> ModuleType:
    try:
        return import_module(f"{__name__}.{manifest.kind}")
    except ModuleNotFoundError:
        raise StoreError(
            f"table '{manifest.name}' is of the unknown kind '{manifest.kind}'; upgrade heapbase"
        ) from None
