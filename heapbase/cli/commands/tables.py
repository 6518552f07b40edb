from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, print_table, say


def command(json: JsonOption = False, store: StoreOption = None) -> None:
    """List the stored tables."""
    from heapbase.api.tables import list_tables
    from heapbase_builder.capacity import size_text
    from heapbase_builder.store.store import Store

    tables = Store(store)
    rows = list_tables(tables)
    if json:
        for row in rows:
            print_json(row)
    elif not rows:
        say(f"no tables in {tables.root}")
    else:
        shown = [
            [row["name"], "unreadable", "", "", "", ""]
            if row["problem"]
            else [
                *(row["name"], row["kind"], row["rows"], size_text(row["size"])),
                *(row["ranges"] + (" (reachable only)" if row["reachable_only"] else ""), row["game"] or ""),
            ]
            for row in rows
        ]
        print_table(["name", "kind", "positions", "size", "ranges", "game"], shown)
        for problem in filter(None, (row["problem"] for row in rows)):
            say(f"warning: {problem}")
