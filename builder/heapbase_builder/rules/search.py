"""How far to look along a question's open ranges."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from math import inf

from msgspec import Struct

from heapbase_builder.rules.expressions import Const, names, walk
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import ANY, Bounds, Box, Interval, hull
from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.reach import start_box
from heapbase_builder.rules.task import Part, Start

# How many starts a proof may leave to be solved, and how many a search with no proof tries, first and last.
MOST_PROVED_STARTS = 5_000_000
FIRST_EFFORT, LAST_EFFORT = 10_000, 1_000_000
# No table holds all of play up to such a threshold, so nothing is gained by searching towards it.
BEYOND_ANY_TABLE = 100_000_000
_FIRST_SPAN = 32


class Search(Struct, frozen=True):
    """Finite `ranges` for the unknowns. `unsearched` bounds the values of starts beyond them; None if none can fit."""

    ranges: Box
    unsearched: Interval | None

    def by_name(self, start: Start) -> dict[str, tuple[int, int]]:
        """The ranges under the names that the task gives its unknowns."""
        return {u.name: (int(self.ranges[u.key][0]), int(self.ranges[u.key][1])) for u in start.unknowns}


def plan_search(
    game: Game, part: Part, prover: Prover, effort: int = FIRST_EFFORT, parameters: Box | None = None
) -> Search:
    """The finite ranges in which to look. In a family, one search serves all members within `parameters`."""
    whole = part.start.ranges(parameters)
    if parameters is None and len(whole) == 1:
        whole = _from_first_start(game, part.start, whole)
    wide = [key for key, (low, high) in whole.items() if high - low > MOST_PROVED_STARTS]
    ranges, tails = dict(whole), []
    whole |= parameters or {}
    for key in wide:
        low, high = whole[key]
        anchor = int(low if low > -inf else high if high < inf else 0)
        open_sides = 2 if (low, high) == ANY else 1
        most = int(MOST_PROVED_STARTS ** (1 / len(wide))) // open_sides
        ends = {-1: low, 1: high}
        for sign, end in ((-1, low), (1, high)):
            if end == anchor:
                continue
            beyond = partial(_beyond, whole, key, anchor, sign)
            span = _proved_span(prover, part, beyond, most)
            if span is None:
                if abs(end) < inf:
                    continue
                span = _guessed_span(greatest_number(game, parameters or {}), effort, len(wide))
                tails.append(_values(game, part, beyond(span)))
            ends[sign] = anchor + sign * span
        ranges[key] = (ends[-1], ends[1])
    return Search(ranges, hull(*tails) if tails else None)


def _beyond(whole: Box, key: str, anchor: int, sign: int, span: int) -> Box:
    """The starts at which one unknown lies more than `span` from its `anchor`, on the side of the `sign`."""
    low, high = whole[key]
    return whole | {key: (anchor + span + 1, high) if sign > 0 else (low, anchor - span - 1)}


def _proved_span(prover: Prover, part: Part, beyond: Callable[[int], Box], most: int) -> int | None:
    """A short span beyond which no start fits. None if that cannot be proved even of the `most`."""
    if not prover.none_fit(part, beyond(most)):
        return None
    span = _FIRST_SPAN
    while span < most and not prover.none_fit(part, beyond(span)):
        span = min(2 * span, most)
    return span


def _guessed_span(threshold: int, effort: int, unknowns: int) -> int:
    """How far to look with no proof: to twice the threshold, as far as so many wide `unknowns` allow."""
    least, widest = int(effort ** (1 / unknowns)), int(LAST_EFFORT ** (1 / unknowns))
    return least if threshold > BEYOND_ANY_TABLE else min(max(least, 2 * threshold), widest)


def _from_first_start(game: Game, start: Start, ranges: Box) -> Box:
    """The range of the one unknown, without a beginning that is longer than any search and holds no start."""
    ((key, (low, high)),) = ranges.items()
    if low == -inf or high - low <= MOST_PROVED_STARTS:
        return ranges
    admits = start.admits(game)

    def has_no_start(count: int) -> bool:
        return Bounds({key: (low, low + count)}).truth(admits) is False

    if not has_no_start(LAST_EFFORT):
        return ranges
    skipped = bisect_left(range(int(min(high - low, 2**62))), True, key=lambda count: not has_no_start(count))
    return {key: (low + skipped, high)}


def greatest_number(game: Game, parameters: Box) -> int:
    """The largest number in the end condition: about the threshold."""
    fixed = (
        node for node in walk(game.end) if isinstance(node, Const) or (parameters and names(node) <= {*parameters})
    )
    return int(min(max((abs(end) for node in fixed for end in Bounds(parameters)(node)), default=0), 2**63))


def _values(game: Game, part: Part, ranges: Box) -> Interval:
    return Bounds((start_box(game, part.start, ranges) or {}) | ranges)(part.of[0])
