"""`heapbase verify`."""

from typing import Annotated

from typer import Argument, Exit

from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, progress_bar, say, spoken
from heapbase_builder.messages import Message

HELP = Message("verifying.help")


def command(
    name: Annotated[str | None, Argument(help=spoken(Message("verifying.name_help")))] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.verify import verify

    with progress_bar() as progress:
        verdicts = verify(name, store=store, progress=progress)
    for verdict in verdicts:
        if json:
            print_json(vars(verdict))
        elif verdict.ok:
            print(spoken(Message("verifying.ok", name=verdict.name, rows=verdict.rows, hash=verdict.content_hash)))
        else:
            print(spoken(Message("verifying.failed", name=verdict.name, problem=verdict.problem)))
    if not verdicts:
        say(Message("verifying.no_tables"))
    raise Exit(0 if all(verdict.ok for verdict in verdicts) else 1)
