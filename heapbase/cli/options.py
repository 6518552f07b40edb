"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from heapbase.cli.output import spoken
from heapbase_builder.messages import Message

StoreOption = Annotated[Path | None, Option("--store", help=spoken(Message("cli.store")))]
JsonOption = Annotated[bool, Option("--json", help=spoken(Message("cli.json")))]
MovesOption = Annotated[str | None, Option("--moves", help=spoken(Message("cli.moves")))]
EndOption = Annotated[str | None, Option("--end", help=spoken(Message("cli.end")))]
WinnerOption = Annotated[str | None, Option("--winner", help=spoken(Message("cli.winner")))]
StartOption = Annotated[str | None, Option("--start", help=spoken(Message("cli.start")))]
RangeOption = Annotated[list[str] | None, Option("--range", help=spoken(Message("cli.range")))]
