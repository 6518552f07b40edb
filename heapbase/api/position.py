"""`position`: who wins one position of a classic game or of a user's rules."""

import os
from pathlib import Path

from heapbase.classics.games import read_position
from heapbase.classics.results import Analysis
from heapbase.classics.words import split_words
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.names import check_name


def position(
    game: str | Path,
    *words: int | str | Path,
    limit: int = 100,
    name: str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Who wins a position, its Grundy value, and up to `limit` winning moves. The words are the command's.

    With a `name`, the table behind the answer is stored, replacing any table of that name.

    >>> position("chocolate", 5, 7, 9).winning_moves[0].to
    (5, 7, 3)
    >>> position("nim 3 4 + kayles 10").outcome
    'win'
    """
    if limit < 0:
        raise InputError(Message("classics.negative_limit", value=limit))
    name, typed = name if name is None else check_name(name), split_words(game, words)
    title, found = read_position(typed, store, progress)
    if name is not None:
        from heapbase.classics.stored import store_position
        from heapbase_builder.store.store import Store

        store_position(Store(store), name, typed, found)
    return found.analysis(title, limit)
