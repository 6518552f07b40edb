import sys
from typing import Annotated

from typer import Argument


def command(
    problem: Annotated[str, Argument(help="nim, nim-move, ring, euclid, wythoff, stripes or green-game.")],
) -> None:
    """Answer a contest problem: its input on stdin, its output on stdout."""
    from heapbase.api.judge import judge

    sys.stdout.write(judge(problem))
    sys.stdout.flush()
