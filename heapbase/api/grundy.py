import os
from pathlib import Path

from heapbase.classics.names import read_game, splitting_game
from heapbase.classics.results import GrundyTable
from heapbase.classics.words import Arguments, read_number, read_numbers, split_words
from heapbase_builder.classics.octal import SplittingGame
from heapbase_builder.classics.sequence import grundy_values
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.names import check_name


def grundy(
    game: str | Path,
    *words: int | str,
    upto: int | str = 100,
    name: str | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> GrundyTable:
    """The Grundy values of heaps 0 to `upto`. With a `name` they are also stored, replacing any table of that name.

    The game is an octal code, a classic one-heap game, or rules with one heap. A period is given only if proved.

    >>> table = grundy(".77", upto=1000)
    >>> table.values[:8], table.preperiod, table.period
    ((0, 1, 2, 3, 1, 4, 3, 2), 71, 12)
    """
    last, name = read_number(str(upto)), name if name is None else check_name(name)
    if last < 0:
        raise InputError(f"--upto must be 0 or more, not {last}")
    game, arguments = read_game(split_words(game, words))
    splitting = _one_heap_game(game, arguments)
    if splitting is None:
        from heapbase.classics.one_heap import built_values

        return GrundyTable(built_values(game, arguments, last, name, store, progress), None, None)
    values, period = grundy_values(splitting, last, progress)
    if name is not None:
        from heapbase.engine.kinds.grundy import store_values
        from heapbase_builder.store.store import Store

        store_values(Store(store), name, splitting, values, period)
    return GrundyTable(tuple(values), *(period or (None, None)))


def _one_heap_game(game: str, arguments: Arguments) -> SplittingGame | None:
    """With no position to give, a game's one setting may stand without its name."""
    setting, sample = {"stripes": ("lengths", " lengths=1,5,1"), "bounded-nim": ("m", " m=3")}.get(game, ("", ""))
    arguments.example = f"{game}{sample} --upto 100"
    if setting and not arguments.settings:
        arguments.settings[setting], arguments.words = read_numbers(arguments.words), []
    if arguments.words:
        raise arguments.error(f"'{arguments.words[0][:40]}' is not expected here")
    if game == "bounded-nim":
        return SplittingGame.bounded_nim(arguments.single_setting("m", "the most that a move may take"))
    return splitting_game(game, arguments)
