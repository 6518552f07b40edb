"""What a stored table says about itself. docs/store.md describes the format."""

import hashlib
import json
import re
from typing import Any

import msgspec
from msgspec import Struct

from heapbase_builder.errors import DamagedTableError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.rules.spec import TaskSpec

FORMAT_VERSION = 1
Ranges = dict[str, tuple[int, int]]


class DataFile(Struct, frozen=True):
    """One Parquet file of a relation. A file of positions also has its fields' `ranges` and its `content` hash."""

    relation: str
    name: str
    rows: int
    size: int
    sha256: str
    ranges: Ranges = {}
    content: int = 0
    has_bounds: bool = False


class Manifest(Struct, frozen=True, kw_only=True):
    """What a stored table is, and which files hold it.

    `kind` is "game" (the user chose the ranges), "task" (`solve` did), or another in heapbase/api/kinds.py.
    `starts` holds the range that was searched for each unknown. `folder`, `files` and the totals are set on commit.
    """

    format_version: int = FORMAT_VERSION
    name: str
    kind: str
    rules: TaskSpec | None = None
    rules_key: str = ""
    ranges: Ranges = {}
    reachable_only: bool = False
    grundy: bool = False
    starts: Ranges = {}
    solver: str = ""
    details: dict[str, Any] = {}
    rows: int = 0
    content_hash: str = ""
    folder: str = ""
    files: tuple[DataFile, ...] = ()

    def files_of(self, relation: str) -> list[DataFile]:
        return [file for file in self.files if file.relation == relation]

    def rows_of(self, *relations: str) -> int:
        return sum(file.rows for file in self.files if file.relation in relations)

    @property
    def size(self) -> int:
        """Of all its files, in bytes."""
        return sum(file.size for file in self.files)

    @property
    def all_known(self) -> bool:
        """Whether no row hangs on positions outside the table."""
        return not any(file.has_bounds for file in self.files)


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()


def encode(manifest: Manifest) -> bytes:
    content = msgspec.to_builtins(manifest)
    return json.dumps(content | {"checksum": _checksum(content)}, indent=1).encode() + b"\n"


def decode(data: bytes, name: str) -> Manifest:
    """The manifest in these bytes. Raises StoreError if it is damaged, or of a newer format."""
    try:
        content = json.loads(data)
        version = content["format_version"]
        if version > FORMAT_VERSION:
            raise StoreError(Message("store.newer_format", name=name, version=version, known=FORMAT_VERSION))
        intact = content.pop("checksum") == _checksum(content)
        manifest = msgspec.convert(content, Manifest)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged_manifest(name, Message("store.manifest_unreadable")) from None
    parts = [manifest.folder, *(file.name for file in manifest.files)]
    if not intact or not all(re.fullmatch(r"\w[\w.-]*", part) for part in parts):
        raise damaged_manifest(name, Message("store.manifest_changed"))
    return msgspec.structs.replace(manifest, name=name)


def damaged_manifest(name: str, fault: Message) -> DamagedTableError:
    return DamagedTableError(Message("store.damaged_manifest", name=name, fault=fault))


def damaged_table(name: str, fault: str) -> DamagedTableError:
    return DamagedTableError(Message("store.damaged_table", name=name, fault=fault))
