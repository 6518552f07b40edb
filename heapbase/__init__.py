"""Tablebases for heap games. Every command has a function of the same name here; docs/api.md describes them."""

from importlib import import_module

from heapbase_builder.errors import HeapbaseError, InputError

__all__ = ["HeapbaseError", "InputError"]


def __getattr__(name: str) -> object:
    """Functions are imported on first use: their libraries take longer to load than most tasks take to solve."""
    try:
        return getattr(import_module(f"heapbase.api.{name}"), name)
    except ModuleNotFoundError:
        raise AttributeError(f"module 'heapbase' has no attribute '{name}'") from None
