"""What every solver hands to the store."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Rows:
    """Solved positions in ascending order. `min_plies` is -1 in a draw; `exact` is None where all rows have plies."""

    fields: Mapping[str, Integers]
    outcome: NDArray[np.int8]
    min_plies: NDArray[np.int32]
    exact: NDArray[np.bool_] | None = None
    grundy: NDArray[np.int32] | None = None

    def __len__(self) -> int:
        return len(self.outcome)

    def at(self, fields: Mapping[str, Integers]) -> "Rows":
        """The same values, as those of these positions."""
        return replace(self, fields=fields)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> "Rows":
        return Rows(
            {name: column[chosen] for name, column in self.fields.items()},
            self.outcome[chosen],
            self.min_plies[chosen],
            None if self.exact is None else self.exact[chosen],
            None if self.grundy is None else self.grundy[chosen],
        )


def narrowest(low: float, high: float) -> type[np.integer[Any]]:
    """The type of a column whose values lie between these: 32 bits if that is enough, or else 64."""
    return np.int32 if low > -(2**31) and high < 2**31 else np.int64
