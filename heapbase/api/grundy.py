"""`grundy`: the values of one heap, and their period."""

import os
from pathlib import Path

from heapbase.classics.classic_heap import classic_game, classic_listing
from heapbase.classics.names import read_game
from heapbase.classics.results import GrundyTable
from heapbase.classics.words import read_number, split_words
from heapbase_builder.classics.sequence import grundy_values
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.names import check_name


def grundy(
    game: str | Path,
    *words: int | str,
    upto: int | str = 100,
    outcomes: bool = False,
    name: str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> GrundyTable:
    """The Grundy values of heaps 0 to `upto`. With a `name` they are also stored, replacing any table of that name.

    The game is an octal code, a classic one-heap game, or rules with one heap. A period is given only if proved.
    With `outcomes` the values are 0 for a loss, 1 for a win, 2 for a draw and 3 if unknown, in misere play too.

    >>> table = grundy(".77", upto=1000)
    >>> table.values[:8], table.preperiod, table.period
    ((0, 1, 2, 3, 1, 4, 3, 2), 71, 12)
    """
    last, name = read_number(str(upto)), name if name is None else check_name(name)
    if last < 0:
        raise InputError(Message("classics.negative_upto", value=last))
    game, arguments = read_game(split_words(game, words))
    splitting = classic_game(game, arguments)
    if splitting is None:
        from heapbase.classics.own_heap import own_listing, own_rules
        from heapbase_builder.store.store import Store

        spec = own_rules(game, arguments, store)
        return own_listing(spec, last, Store(store), progress, name=name, outcomes=outcomes)
    values, period = grundy_values(splitting, last, progress)
    if name is not None:
        from heapbase.engine.kinds.grundy import store_values
        from heapbase_builder.store.store import Store

        store_values(Store(store), name, splitting, values, period)
    return classic_listing(splitting, values, period, outcomes=outcomes)
