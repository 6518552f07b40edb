"""Where play lies in the games of a batch."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from heapbase.engine.families.batch import Batch
from heapbase_builder.families.formulas import box_around
from heapbase_builder.families.starts import FAR, Boxes
from heapbase_builder.rules.expressions import FALSE
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import enclose


@dataclass(frozen=True)
class PlayBoxes:
    """The boxes in which a shard's games are solved.

    `whole` is sure to hold play in all the games. `by_game` has a likely box for each, by its number.
    """

    whole: Box
    by_game: Boxes

    @property
    def is_finite(self) -> bool:
        return all(low > -FAR and high < FAR for low, high in self.whole.values())


def box_of_starts(batch: Batch) -> Box:
    """The least box that holds the starts of all members of the batch."""
    names = batch.family.task.game.names
    return box_around(names, batch.start_boxes.swapaxes(1, 2).reshape(-1, len(names)))


def play_boxes(batch: Batch) -> PlayBoxes:
    """A box that holds all play of the batch, and a likely one for each of its games."""
    family, game, starts = batch.family, batch.family.game, box_of_starts(batch)
    own_starts = {name: starts[name] for name in game.names}
    whole = starts | enclose(game, own_starts)
    # Fewer starts can be enclosed more loosely than all, and the kernels are sound only in the family's box.
    for name, (low, high) in family.box.items():
        whole[name] = (max(low, whole[name][0]), min(high, whole[name][1]))

    endless = enclose(replace(game, end=FALSE), own_starts)
    own_fields = [family.task.game.names.index(name) for name in game.names]
    by_game = np.zeros((batch.game_numbers[-1] + 1, len(game.fields), 2), np.int64)
    for side, extreme in enumerate((np.minimum, np.maximum)):
        ends = extreme.reduceat(batch.start_boxes[:, own_fields, side], batch.firsts)
        for place, name in enumerate(game.names):
            # Where no move crosses a side of all the starts, none is likely to cross that of one game's.
            if endless[name][side] != own_starts[name][side]:
                ends[:, place] = int(max(-FAR, min(whole[name][side], FAR)))
        by_game[batch.games, :, side] = ends
    return PlayBoxes(whole, by_game)
