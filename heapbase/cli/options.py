"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

StoreOption = Annotated[
    Path | None, Option("--store", help="The folder of tables. Default: HEAPBASE_STORE, else your data folder.")
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON, one line for each result.")]
MovesOption = Annotated[str | None, Option("--moves", help='Short moves, such as "+1 *2".')]
EndOption = Annotated[str | None, Option("--end", help='When the game is over, such as "a+b>=77".')]
WinnerOption = Annotated[str | None, Option("--winner", help='"last" (the default), "other", or a choice of them.')]
StartOption = Annotated[str | None, Option("--start", help='The start, such as "7,S". Default: S.')]
RangeOption = Annotated[list[str] | None, Option("--range", help="NAME=LOW..HIGH; repeat it for each name.")]
