from typing import Annotated

from typer import Argument, Exit

from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, progress_bar, say


def command(
    name: Annotated[str | None, Argument(help="The table's name. Default: every table.")] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Check a table's hashes, and that every row follows from its successors."""
    from heapbase.api.verify import verify

    with progress_bar() as progress:
        verdicts = verify(name, store=store, progress=progress)
    for verdict in verdicts:
        if json:
            print_json(vars(verdict))
        elif verdict.ok:
            print(f"{verdict.name}: ok, {verdict.rows:,} positions, content hash {verdict.content_hash}")
        else:
            print(f"{verdict.name}: FAILED: {verdict.problem}")
    if not verdicts:
        say("no tables to verify")
    raise Exit(0 if all(verdict.ok for verdict in verdicts) else 1)
