"""The whole form: heaps, moves, the end, starts and questions."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec.structs import replace
from pydantic import BaseModel

from heapbase.language.writing.outline import Outline
from heapbase.web.form.conditions import KEPT, ConditionFields, sizes_of
from heapbase.web.form.moves import MoveFields
from heapbase.web.form.questions import CLAIMS, PICKS, QuestionFields, S, StartFields
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import FALSE, TRUE, Const, Expr, Name, op
from heapbase_builder.rules.model import (
    USUAL_PLAYERS,
    Add,
    GameRules,
    MoveRule,
    Multiply,
    NoMove,
    NoRepeat,
    QuestionPart,
    StartSet,
    TaskModel,
    Winner,
    WinnerChoice,
)

HeapCount = Literal["1", "2", "3", "kept"]
_HEAP_NAMES: dict[HeapCount, tuple[str, ...]] = {"1": ("s",), "2": ("a", "b"), "3": ("a", "b", "c")}
_EXAM = {"19": ("L1", "min"), "20": ("W2", "smallest"), "21": ("L2", "min")}
_SPARE_MOVES = 5

# What a new form is filled with.
SAMPLE = TaskModel(
    rules=GameRules(
        moves=(MoveRule(Add(Const(1))), MoveRule(Add(Const(4))), MoveRule(Multiply(Const(3)))),
        end=op(">=", Name("s"), 67),
    ),
    start=StartSet((replace(S, low=Const(1)),), (Name(S.key),)),
    questions={name: (QuestionPart(CLAIMS[claim][1], PICKS[pick][1]),) for name, (claim, pick) in _EXAM.items()},
)


class WinnerFields(BaseModel):
    """The last mover always wins ("last"), never does ("other"), or does "if" the final position meets `condition`."""

    kind: Literal["last", "other", "if", "kept"] = "last"
    condition: ConditionFields = ConditionFields(test="at_most")
    words: str = ""

    @classmethod
    def of(cls, outline: Outline) -> Self:
        rules, notation = outline.model.rules, outline.notation
        winner = rules.winner
        if rules.end == FALSE and rules.no_move is not NoMove.ENDS:
            winner = Winner.LAST if rules.no_move is NoMove.LOSES else Winner.OTHER
        match winner:
            case Winner.LAST:
                return cls(kind="last")
            case Winner.OTHER:
                return cls(kind="other")
            case WinnerChoice(condition, Winner.LAST, Winner.OTHER):
                return cls(kind="if", condition=ConditionFields.of(condition, sizes_of(rules.targets), notation))
        return cls(kind="kept", words=f"побеждает {outline.winner(winner, notation.condition)}")

    def winner(self, sizes: dict[str, Expr], kept: Winner | WinnerChoice) -> Winner | WinnerChoice:
        if self.kind != "if":
            return kept if self.kind == KEPT else Winner(self.kind)
        before = kept.condition if isinstance(kept, WinnerChoice) else TRUE
        condition = self.condition.condition(sizes, before, Message("page.place_winner"))
        return WinnerChoice(condition, Winner.LAST, Winner.OTHER)


class TaskFields(BaseModel):
    """The form's values. `moves` are keyed by their places in the model that filled it, which has all that is KEPT."""

    heaps: HeapCount = "1"
    moves: dict[int, MoveFields] = {}
    guard: ConditionFields = ConditionFields()
    no_repeat: NoRepeat | Literal[""] = ""
    end: ConditionFields = ConditionFields()
    winner: WinnerFields = WinnerFields()
    losing_move_counts: bool = False
    no_move: NoMove = NoMove.LOSES
    start: StartFields = StartFields()
    questions: dict[int, QuestionFields] = {}
    first_player: str = USUAL_PLAYERS[0]
    second_player: str = USUAL_PLAYERS[1]

    @classmethod
    def of(cls, model: TaskModel, unread: Sequence[str] = ()) -> Self:
        """The form of a task, with spare rows for more moves, for the `unread` questions, and for the exam's."""
        outline, rules = Outline(model, signs=False), model.rules
        moves = [MoveFields.of(move, outline) for move in rules.moves]
        moves.extend(MoveFields() for _ in range(_SPARE_MOVES))
        asked = list(dict.fromkeys([*model.questions, *unread]))
        if set(asked) <= set(_EXAM):
            asked = list(_EXAM)
        has_end = rules.end != FALSE
        heaps = _heap_count(rules)
        return cls(
            heaps=heaps,
            moves=dict(enumerate(moves)),
            guard=ConditionFields.of(rules.when, _sizes_after(rules.targets), outline.notation),
            no_repeat=rules.no_repeat or "",
            end=ConditionFields.of(rules.end if has_end else TRUE, sizes_of(rules.targets), outline.notation),
            winner=WinnerFields.of(outline),
            losing_move_counts=rules.losing_move_counts,
            no_move=rules.no_move if has_end else NoMove.LOSES,
            start=StartFields.kept(outline) if heaps == KEPT else StartFields.of(outline),
            questions={place: QuestionFields.of(model, name) for place, name in enumerate(asked)},
            first_player=model.players[0],
            second_player=model.players[1],
        )

    def model(self, kept: TaskModel) -> TaskModel:
        rules = self._rules(kept.rules)
        questions = {row.name: row.parts(kept.questions.get(row.name, ())) for row in self.questions.values()}
        return replace(
            kept,
            players=(self.first_player.strip(), self.second_player.strip()),
            rules=rules,
            start=self.start.starts(len(rules.targets), kept.start),
            questions={name: parts for name, parts in questions.items() if parts},
        )

    def _rules(self, kept: GameRules) -> GameRules:
        if self.heaps != KEPT and (kept.numbers or len(kept.heaps) != int(self.heaps)):
            kept = replace(kept, heaps=_HEAP_NAMES[self.heaps], numbers=())
        heaps, before = kept.targets, dict(enumerate(kept.moves))
        moves: list[MoveRule] = []
        for place, row in self.moves.items():
            if move := row.rule(heaps, before.get(place), number=len(moves) + 1):
                moves.append(move)
        if not moves:
            raise InputError(Message("page.no_moves"))
        sizes, has_end = sizes_of(heaps), bool(self.end.test)
        return replace(
            kept,
            moves=tuple(moves),
            when=self.guard.condition(_sizes_after(heaps), kept.when, Message("page.place_guard")),
            no_repeat=self.no_repeat or None,
            end=self.end.condition(sizes, kept.end, Message("page.place_end")) if has_end else FALSE,
            winner=self.winner.winner(sizes, kept.winner),
            losing_move_counts=self.losing_move_counts,
            no_move=self.no_move if has_end else NoMove.ENDS,
        )


def _heap_count(rules: GameRules) -> HeapCount:
    for count, names in _HEAP_NAMES.items():
        if len(names) == len(rules.heaps) and not rules.numbers:
            return count
    return "kept"


def _sizes_after(heaps: Sequence[str]) -> dict[str, Expr]:
    return sizes_of([f"to_{heap}" for heap in heaps])
