"""Runs the sparse-space kernel in stretches, and chooses its mask from the values so far."""

from array import array
from operator import add, sub

from heapbase_builder.classics.octal import SplittingGame
from heapbase_builder.classics.sparse_kernel import (
    LISTED,
    MARKED,
    RARE_COUNT,
    SEARCHED,
    VALUE_BOUND,
    VALUE_LIMIT,
    WORD,
    sparse_kernel,
)
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message

# A stretch ends after about this much work, so that progress shows and Ctrl-C is heard.
_STRETCH_WORK = 100_000_000
_LONGEST_STRETCH = 1 << 17
# A full search of a heap's splits costs as much as marking one heap in this many: more rare heaps do not pay.
_RARE_SHARE = 32


def best_mask(tag_counts: list[int], *, by_size: bool) -> tuple[int, int]:
    """The mask under which the fewest heaps are rare, and how many are. A Walsh transform tries all at once."""
    balance = tag_counts
    for _ in range(len(tag_counts).bit_length() - 1):
        even, odd = balance[::2], balance[1::2]
        balance = [*map(add, even, odd), *map(sub, even, odd)]
    mask = min(range(0, len(balance), 1 if by_size else 2), key=balance.__getitem__)
    return mask, (balance[0] + balance[mask]) // 2


class SparseSolver:
    """Extends `values` in place. A `mask` that is given is kept throughout, however poor."""

    def __init__(self, game: SplittingGame, values: "array[int]", mask: int | None = None) -> None:
        self._game, self._values, self._fixed_mask = game, values, mask
        self.mask = 0
        self._phase = game.splitting[0] % 2 if game.splitting else 0
        # The size of a heap tells the parity of its two parts only if all splits take amounts of one parity.
        self._by_size = not game.unequal and all(taken % 2 == self._phase for taken in game.splitting)
        self._tag_counts = array("i", [0]) * (2 * VALUE_LIMIT)
        for heap, value in enumerate(values):
            self._tag_counts[2 * value + (heap + self._phase) % 2] += 1
        self._state = array("q", [0] * 5)
        self._state[LISTED] = 1
        self._state[VALUE_BOUND] = max(WORD, 1 << max(values, default=0).bit_length())
        self._rare_heaps, self._rare_values = array("i"), array("H")
        self._seen, self._hints = bytearray(VALUE_LIMIT + WORD), array("i", [0]) * VALUE_LIMIT
        self._chosen_at, self._stretch = 0, _LONGEST_STRETCH
        self._first_splits = 0
        self.work = 0

    def advance(self, count: int) -> None:
        """Compute one stretch, of values below `count`."""
        game, start = self._game, len(self._values)
        stop = min(count, start + min(self._stretch, start // 8 + WORD))
        if start >= self._chosen_at * 3 // 2:
            self._choose_mask()
        self._values.frombytes(bytes(2 * (stop - start)))
        reached = sparse_kernel()(
            values=self._values,
            start=start,
            stop=stop,
            digits=bytearray(game.digits),
            digit_count=len(game.digits),
            shrinking=array("i", game.shrinking),
            shrinking_count=len(game.shrinking),
            splitting=array("i", game.splitting),
            splitting_count=len(game.splitting),
            unequal=game.unequal,
            mask=self.mask,
            phase=self._phase,
            first_splits=self._first_splits,
            rare_heaps=self._with_room(self._rare_heaps, stop),
            rare_values=self._with_room(self._rare_values, stop),
            seen=self._seen,
            hints=self._hints,
            tag_counts=self._tag_counts,
            state=self._state,
        )
        if reached < stop:
            del self._values[reached:]
            raise LimitError(Message("classics.value_limit", heap=reached, limit=VALUE_LIMIT - 1))
        self._tune(stop - start)

    def _tune(self, heaps: int) -> None:
        """Set the next stretch's length, and balance the two ways of finding options: marking and searching."""
        marked, searched = self._state[MARKED], self._state[SEARCHED]
        self._state[MARKED] = self._state[SEARCHED] = 0
        work = marked + searched + heaps * (len(self._game.shrinking) + WORD)
        self.work += work
        self._stretch = min(_LONGEST_STRETCH, 1 + _STRETCH_WORK * heaps // work)
        balanced = searched // (heaps * max(1, len(self._game.splitting)))
        self._first_splits = (self._first_splits + balanced) // 2

    def _choose_mask(self) -> None:
        self._chosen_at = len(self._values)
        mask, rare = best_mask(self._tag_counts[: 2 * self._state[VALUE_BOUND]].tolist(), by_size=self._by_size)
        if self._fixed_mask is not None:
            mask = self._fixed_mask
        elif rare * _RARE_SHARE > len(self._values):
            mask = 0
        if mask != self.mask:
            self.mask, self._state[LISTED], self._state[RARE_COUNT] = mask, 1, 0

    def _with_room(self, items: "array[int]", stop: int) -> "array[int]":
        """A list of the rare heaps, long enough should every heap up to `stop` that is not yet listed be rare."""
        needed = self._state[RARE_COUNT] + stop - self._state[LISTED]
        items.frombytes(bytes(items.itemsize * max(0, needed - len(items))))
        return items
