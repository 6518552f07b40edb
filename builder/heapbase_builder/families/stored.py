"""Which of a stored family's files belong to which shard and branch."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from heapbase_builder.rules.choices import FamilyBranch, branches_of
from heapbase_builder.store.manifest import DataFile, Manifest

_MOST_SHARDS = 10**9


def shard_number(place: int, branch: int, branches: int) -> int:
    """The number of a branch's shard, by its place in the branch. So a number tells its branch."""
    return place * branches + branch


def file_numbers(shard: int, relations: Iterable[str], branches: int) -> Iterator[int]:
    """A shard's first file of a relation has the shard's number; the rare further ones are clear of all others."""
    seen = Counter[str]()
    for relation in relations:
        yield shard + _MOST_SHARDS * branches * seen[relation]
        seen[relation] += 1


@dataclass(frozen=True)
class StoredBranch:
    """A branch as it was swept: its `shared` parameters and `games_each` are those of its plan."""

    branch: FamilyBranch
    shared: tuple[str, ...]
    games_each: int
    files: list[DataFile]

    def files_of(self, relation: str) -> list[DataFile]:
        return [file for file in self.files if file.relation == relation]


def stored_branches(manifest: Manifest, files: Sequence[DataFile] | None = None) -> dict[int, StoredBranch]:
    """By their numbers, the branches that have any of these files, by default of all."""
    assert manifest.rules is not None
    branches, cuts = branches_of(manifest.rules), manifest.details.get("branches", [manifest.details])
    found: dict[int, StoredBranch] = {}
    for file in manifest.files if files is None else files:
        number = int(file.name.removesuffix(".parquet").rpartition("-")[2]) % len(branches)
        if number not in found:
            found[number] = StoredBranch(
                branches[number], tuple(cuts[number]["shared"]), cuts[number]["games_each"], []
            )
        found[number].files.append(file)
    return dict(sorted(found.items()))
