"""An independent solver, slow and plain. It shares no code with heapbase.

position  a tuple of integers
value     (outcome, plies) for the player to move; ("draw", None) where best play never ends
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count


@dataclass(frozen=True)
class Rules:
    moves: Callable
    end: Callable
    last_mover_wins: Callable = lambda position: True
    stuck_loses: bool = True
    losing_move_counts: bool = False


def final_value(rules, position):
    """The value of a position where play stops, or None."""
    if rules.end(position):
        lost = rules.last_mover_wins(position)
    elif not rules.moves(position):
        lost = rules.stuck_loses
    else:
        return None
    return ("loss", 0) if lost else ("win", int(rules.losing_move_counts))


def memoised(rules):
    """The value function of a game with no cycles."""

    @cache
    def value(position):
        if final := final_value(rules, position):
            return final
        replies = [value(after) for after in rules.moves(position)]
        losses = [plies for outcome, plies in replies if outcome == "loss"]
        return ("win", 1 + min(losses)) if losses else ("loss", 1 + max(plies for _, plies in replies))

    return value


def reachable(rules, starts):
    found, pending = set(starts), list(starts)
    while pending:
        position = pending.pop()
        new = set() if rules.end(position) else set(rules.moves(position)) - found
        found |= new
        pending += new
    return found


def by_rounds(rules, starts):
    """The values of all positions reachable in a finite game, cycles or not. Round n settles those of n plies."""
    positions = reachable(rules, starts)
    values = {position: final for position in positions if (final := final_value(rules, position))}
    options = {position: rules.moves(position) for position in positions - set(values)}
    for plies in count(1):
        settled = {}
        for position in options.keys() - values.keys():
            replies = [values[after] for after in options[position] if after in values and values[after][1] < plies]
            if any(outcome == "loss" for outcome, _ in replies):
                settled[position] = ("win", plies)
            elif len(replies) == len(options[position]):
                settled[position] = ("loss", plies)
        values |= settled
        if not settled and plies > 1:
            return {position: values.get(position, ("draw", None)) for position in positions}


def bounded(rules):
    """The function that says whether a position has an outcome within so many plies. Play need not be finite."""

    @cache
    def within(position, outcome, plies):
        if final := final_value(rules, position):
            return final[0] == outcome and final[1] <= plies
        if plies <= 0:
            return False
        if outcome == "win":
            return any(within(after, "loss", plies - 1) for after in rules.moves(position))
        return all(within(after, "win", plies - 1) for after in rules.moves(position))

    return within


def pupils_lists(rules, starts):
    """The exam's five lists by the any/all recursion that pupils are taught. `starts` maps S to a position."""

    @cache
    def wins(position, plies, opponent=all):
        """Whether the player who makes ply number `plies` has won by then."""
        if rules.end(position) or not rules.moves(position):
            return plies % 2 == 0
        if plies == 0:
            return False
        results = [wins(after, plies - 1, opponent) for after in rules.moves(position)]
        return any(results) if plies % 2 else opponent(results)

    def unlucky(position):
        return any(not rules.end(after) and wins(after, 1) for after in rules.moves(position))

    live = {s: position for s, position in starts.items() if not rules.end(position) and rules.moves(position)}
    return {
        "W1": [s for s, p in live.items() if wins(p, 1)],
        "unlucky": [s for s, p in live.items() if unlucky(p)],
        "L1": [s for s, p in live.items() if wins(p, 2)],
        "W2": [s for s, p in live.items() if wins(p, 3) and not wins(p, 1)],
        "L2": [s for s, p in live.items() if wins(p, 4) and not wins(p, 2)],
    }


def grundy(rules):
    @cache
    def nimber(position):
        seen = set() if rules.end(position) else {nimber(after) for after in rules.moves(position)}
        return next(value for value in count() if value not in seen)

    return nimber
