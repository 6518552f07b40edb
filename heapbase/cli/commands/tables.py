"""`heapbase tables`."""

from typing import Annotated, Any

from typer import Option

from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, print_table, say, spoken
from heapbase_builder.messages import Message

HELP = Message("tables.help")


def command(
    catalogue: Annotated[bool, Option("--catalogue", help=spoken(Message("tables.help_catalogue")))] = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.tables import list_catalogue, list_tables
    from heapbase_builder.store.store import Store

    tables = Store(store)
    rows = list_catalogue(tables) if catalogue else list_tables(tables)
    if json:
        for row in rows:
            print_json(row)
    elif catalogue:
        print_table(spoken(Message("tables.catalogue_header")).split(), [_catalogue_cells(row) for row in rows])
    elif not rows:
        say(Message("tables.none", store=tables.root))
    else:
        print_table(spoken(Message("tables.header")).split(), [_stored_cells(row) for row in rows])
        for row in rows:
            if row["problem"]:
                say(Message("sql.warning", warning=row["problem"]))


def _catalogue_cells(row: dict[str, Any]) -> list[object]:
    return [row["name"], row["kind"], spoken(Message("tables.yes")) if row["stored"] else "", row["title"], row["game"]]


def _stored_cells(row: dict[str, Any]) -> list[object]:
    from heapbase_builder.capacity import size_text

    if row["problem"]:
        return [row["name"], spoken(Message("tables.unreadable")), "", "", "", ""]
    ranges = spoken(Message("tables.reachable_only", ranges=row["ranges"])) if row["reachable_only"] else row["ranges"]
    return [row["name"], row["kind"], row["rows"], spoken(size_text(row["size"])), ranges, row["game"] or ""]
