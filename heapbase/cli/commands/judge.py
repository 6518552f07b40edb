"""`heapbase judge`."""

import sys
from typing import Annotated

from typer import Argument

from heapbase.cli.output import spoken
from heapbase_builder.messages import Message

HELP = Message("classic_commands.judge")


def command(
    problem: Annotated[str, Argument(help=spoken(Message("classic_commands.problem")))],
) -> None:
    from heapbase.api.judge import judge

    sys.stdout.write(judge(problem))
    sys.stdout.flush()
