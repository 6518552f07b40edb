"""The two players, as a Russian sentence needs them."""

from dataclasses import dataclass

from heapbase.language.morphology import Case, Gender, declined, gender_of
from heapbase_builder.rules.model import TaskModel


@dataclass(frozen=True)
class Player:
    """A player's name, with the forms of it that a sentence needs."""

    name: str

    def __str__(self) -> str:
        return self.name

    @property
    def genitive(self) -> str:
        return declined(self.name, Case.GENITIVE)

    @property
    def dative(self) -> str:
        return declined(self.name, Case.DATIVE)

    @property
    def accusative(self) -> str:
        return declined(self.name, Case.ACCUSATIVE)

    def agreed(self, masculine: str, feminine: str) -> str:
        """«победил» or «победила», «ему» or «ей»."""
        return feminine if gender_of(self.name) is Gender.FEMININE else masculine


def players_of(model: TaskModel) -> tuple[Player, Player]:
    """The first mover first."""
    first, second = model.players
    return Player(first), Player(second)
