"""Which files a user's query can touch, from its syntax tree. When in doubt, all of them."""

import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from heapbase_builder.store.manifest import DataFile, Manifest

Node = dict[str, Any]
_COMPARISONS: dict[str, tuple[str, str]] = {
    "COMPARE_EQUAL": ("==", "=="),
    "COMPARE_LESSTHAN": ("<", ">"),
    "COMPARE_GREATERTHAN": (">", "<"),
    "COMPARE_LESSTHANOREQUALTO": ("<=", ">="),
    "COMPARE_GREATERTHANOREQUALTO": (">=", "<="),
}
_ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def nodes_of(tree: object) -> Iterator[Node]:
    """Every node of a syntax tree, in no order."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending.extend(node.values())
        elif isinstance(node, list):
            pending.extend(node)


def files_needed(tree: Node, manifest: Manifest, mentions: int) -> list[DataFile]:
    """The files of one table that the query can read.

    `mentions` counts the query's references to the table. One that is no plain relation, such as a macro, needs all.
    """
    nodes = list(nodes_of(tree))
    tables = [n for n in nodes if n.get("type") == "BASE_TABLE" and n.get("schema_name", "").lower() == manifest.name]
    relations = {table["table_name"].lower() for table in tables}
    if len(tables) != mentions or not relations <= {file.relation for file in manifest.files}:
        return list(manifest.files)
    filters = {id(node["from_table"]): node.get("where_clause") for node in nodes if node.get("type") == "SELECT_NODE"}
    needed = []
    for relation in sorted(relations):
        uses = [table for table in tables if table["table_name"].lower() == relation]
        needed += _files_read(manifest.files_of(relation), uses, filters)
    if "positions" in relations and "games" not in relations:
        # A family's positions take from its games the parameters that stand only in the starts.
        needed += manifest.files_of("games")
    return needed


def _files_read(files: list[DataFile], uses: list[Node], filters: dict[int, Node | None]) -> list[DataFile]:
    """The files of one relation that any use of it may read. `filters` has each WHERE by the id of its table's node."""
    # Where columns are renamed, the names in WHERE are not those of the files.
    wheres = [None if table.get("column_name_alias") else filters.get(id(table)) for table in uses]
    matching = [file for file in files if any(_may_match(where, file) for where in wheres)]
    # One file is kept in any case, to give the relation its columns.
    return matching or files[:1]


def _may_match(where: Node | None, file: DataFile) -> bool:
    if not where:
        return True
    kind = where.get("type")
    if kind in ("CONJUNCTION_AND", "CONJUNCTION_OR"):
        return (all if kind == "CONJUNCTION_AND" else any)(_may_match(child, file) for child in where["children"])
    if kind == "COMPARE_IN":
        return any(_may_compare(where["children"][0], "==", item, file) for item in where["children"][1:])
    if kind == "COMPARE_BETWEEN":
        return all(
            _may_compare(where["input"], sign, where[end], file) for sign, end in ((">=", "lower"), ("<=", "upper"))
        )
    if kind in _COMPARISONS:
        (sign, mirrored), left, right = _COMPARISONS[kind], where["left"], where["right"]
        return _may_compare(left, sign, right, file) and _may_compare(right, mirrored, left, file)
    return True


def _may_compare(column: Node, sign: str, constant: Node, file: DataFile) -> bool:
    names, number = column.get("column_names", ()), integer_of(constant)
    # A qualified name may belong to an outer query.
    if len(names) != 1 or names[0].lower() not in file.ranges or number is None:
        return True
    low, high = file.ranges[names[0].lower()]
    return low <= number <= high if sign == "==" else _ORDER[sign](low, number) or _ORDER[sign](high, number)


def integer_of(node: Node) -> int | None:
    """The value of a node that is a whole number as it is written."""
    if node.get("class") != "CONSTANT":
        return None
    if "literal" in node:
        kind, text = node["literal"].get("kind"), node["literal"].get("text", "")
    else:  # DuckDB 1
        kind, text = node["value"]["type"]["id"], str(node["value"].get("value"))
    return int(text) if kind in ("INTEGER", "BIGINT") and re.fullmatch(r"-?[0-9]{1,30}", text) else None
