"""What `grundy` lists for a classic game of one heap: an octal game, a subtraction game, or Grundy's."""

from collections.abc import Sequence

from heapbase.classics.names import splitting_game
from heapbase.classics.results import GrundyTable
from heapbase.classics.words import Arguments, read_numbers
from heapbase_builder.classics.octal import Period, SplittingGame
from heapbase_builder.classics.sequence import MOST_VALUES, GrundySequence
from heapbase_builder.messages import Message

# With no position to give, a game's one setting may stand without its name.
_SETTINGS = {"stripes": ("lengths", "1,5,1"), "bounded-nim": ("m", "3"), "subtraction": ("take", "2,5,7")}
_A_MOMENTS_WORK = 300_000_000


def classic_game(game: str, arguments: Arguments) -> SplittingGame | None:
    """The rules that the name and its setting stand for, if it is such a game's."""
    arguments.example = f"{game} --upto 100"
    if game in _SETTINGS:
        setting, sample = _SETTINGS[game]
        arguments.example = f"{game} {setting}={sample} --upto 100"
        if not arguments.settings:
            arguments.settings[setting], arguments.words = read_numbers(arguments.words), []
    if arguments.words:
        raise arguments.error(Message("classics.unexpected", word=arguments.words[0][:40]))
    if game == "bounded-nim":
        return SplittingGame.bounded_nim(arguments.single_setting("m", Message("classics.most_taken")))
    return splitting_game(game, arguments)


def classic_listing(
    game: SplittingGame, values: Sequence[int], period: Period | None, *, outcomes: bool
) -> GrundyTable:
    """The values, or the outcomes that follow from them. `period` is the one that the values prove, if any."""
    known = values
    if period is None and not game.splitting:
        # Where no heap splits there is always a period, so it is sought beyond the values that were asked for.
        sequence = GrundySequence(game)
        sequence.reach(MOST_VALUES, most_work=_A_MOMENTS_WORK)
        known, period = sequence.values, sequence.period
    if outcomes:
        import numpy as np

        from heapbase_builder.periods.line import least_period

        values, period = np.sign(values).tolist(), period and least_period(np.sign(known), period.length)
    return GrundyTable(tuple(values), *(period or (None, None)))
