"""A model in the written form of a task, which a task file or a manifest holds."""

from itertools import count
from typing import assert_never

from msgspec.structs import replace

from heapbase_builder.rules.expressions import FALSE, TRUE, Const, Expr, Name, Op, all_of, names
from heapbase_builder.rules.game import AMOUNT
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    USUAL_PLAYERS,
    Add,
    Assign,
    Divide,
    GameRules,
    MoveAction,
    MoveRule,
    Multiply,
    NoMove,
    Pass,
    Pick,
    PickKind,
    Power,
    QuestionPart,
    Rounding,
    SetHeap,
    StartSet,
    Take,
    TaskModel,
    Winner,
    WinnerChoice,
    expressions_in,
    needs_of,
)
from heapbase_builder.rules.notation import STRENGTH, formula_text
from heapbase_builder.rules.spec import GameSpec, MoveSpec, ParameterSpec, QuestionSpec, StartSpec, TaskSpec

_DIVISIONS = {Rounding.DOWN: "//", Rounding.UP: "/up:", Rounding.EXACT: "/exact:"}


def spec_of(model: TaskModel) -> TaskSpec:
    """The task whose model this is, spelled in the usual way."""
    writer = SpecWriter(model)
    parameters: dict[str, ParameterSpec] = {}
    for parameter in model.parameters:
        values = parameter.values
        parameters[parameter.name] = values if isinstance(values, tuple) else writer.range(values.low, values.high)
    if model.constraint != TRUE:
        parameters["constraint"] = writer.text(model.constraint)
    questions = {name: tuple(map(writer.part, parts)) for name, parts in model.questions.items()}
    return TaskSpec(
        title=model.title,
        source=model.source,
        players=None if model.players == USUAL_PLAYERS else model.players,
        parameters=parameters,
        game=writer.game(model.rules),
        start=writer.start(model.start) if model.start else {},
        questions={name: parts if len(parts) > 1 else parts[0] for name, parts in questions.items()},
    )


class SpecWriter:
    """Writes the parts of one model, with its unknowns and parameters spelled as it spells them."""

    def __init__(self, model: TaskModel) -> None:
        self._model = model
        self.spelling = {parameter.name.lower(): parameter.name for parameter in model.parameters}
        for unknown in (unknown for start in model.starts for unknown in start.unknowns):
            self.spelling.setdefault(unknown.key, unknown.name)
            if unknown.name.lower() not in model.rules.fields:
                self.spelling.setdefault(unknown.name.lower(), unknown.name)
        taken = {*model.rules.fields, *self.spelling}
        letters = ("kmn"[index] if index < 3 else f"k{index}" for index in count())
        self.spelling[AMOUNT] = next(letter for letter in letters if letter not in taken)

    def text(self, expr: Expr, *, tight: bool = False, least: int = 0) -> str:
        return formula_text(expr, self.spelling, tight=tight, least=least)

    def range(self, low: Expr | None, high: Expr | None) -> str | int:
        if low == high and isinstance(low, Const):
            return low.value
        return "..".join("" if end is None else self.text(end, tight=True) for end in (low, high))

    def game(self, rules: GameRules) -> GameSpec:
        usual_no_move = NoMove.ENDS if rules.end == FALSE else NoMove.LOSES
        return GameSpec(
            heaps=rules.heaps,
            numbers=rules.numbers,
            memory={name: v.value if isinstance(v, Const) else self.text(v) for name, v in rules.memory},
            moves=tuple(map(self.move, rules.moves)),
            when=None if rules.when == TRUE else self.text(rules.when),
            no_repeat=rules.no_repeat.value if rules.no_repeat else None,
            end=None if rules.end == FALSE else self.text(rules.end),
            winner=self.winner(rules.winner),
            losing_move_counts=rules.losing_move_counts,
            no_move=None if rules.no_move is usual_no_move else rules.no_move.value,
        )

    def winner(self, winner: Winner | WinnerChoice) -> str:
        if isinstance(winner, Winner):
            return winner.value
        then = self.winner(winner.then) if isinstance(winner.then, Winner) else f"({self.winner(winner.then)})"
        return f"{then} if {self.text(winner.condition, least=STRENGTH['or'])} else {self.winner(winner.otherwise)}"

    def move(self, rule: MoveRule) -> str | MoveSpec:
        do, for_ = self.action(rule.action), None
        if rule.amounts:
            ends = "..".join(self.text(end, tight=True) for end in expressions_in(rule.amounts))
            is_bare = not isinstance(rule.action, Assign) and [*expressions_in(rule.action)] == [ANY_AMOUNT]
            if is_bare and AMOUNT not in names(rule.when):
                do = do.removesuffix(self.spelling[AMOUNT]) + ends
            else:
                for_ = f"{self.spelling[AMOUNT]} in {ends}"
        on = rule.on.value if not isinstance(rule.on, tuple) else rule.on[0] if len(rule.on) == 1 else rule.on
        # An either-or move whose condition always holds is just its first half.
        otherwise = None if all_of(needs_of(rule.action), rule.when) == TRUE else rule.otherwise
        spec = MoveSpec(
            do,
            on=on if replace(rule, otherwise=otherwise).chooses_heap else "any",
            when=None if rule.when == TRUE else self.text(rule.when),
            otherwise=self.action(otherwise) if otherwise else None,
            for_=for_,
            player=rule.player.value if rule.player else None,
            turn=rule.turn.value if rule.turn else None,
            uses=rule.uses.count if rule.uses and not rule.uses.each else None,
            uses_each=rule.uses.count if rule.uses and rule.uses.each else None,
            label=None if rule.label == do else rule.label,
        )
        return do if spec == MoveSpec(do) else spec

    def action(self, action: MoveAction) -> str:
        match action:
            case Add(amount):
                return self._short("+", amount)
            case Take(amount):
                return self._short("-", amount)
            case Multiply(amount):
                return self._short("*", amount)
            case Divide(amount, rounding):
                return self._short(_DIVISIONS[rounding], amount)
            case Power(amount):
                return self._short("**", amount)
            case SetHeap(value):
                text = self.text(value, tight=True)
                return text.removeprefix("heap") if text.startswith(("heap*", "heap//", "heap%")) else f"={text}"
            case Pass():
                return "pass"
            case Assign(values):
                return "; ".join(self._assignment(name, value) for name, value in values)
            case _:
                assert_never(action)

    def _short(self, sign: str, amount: Expr) -> str:
        is_negative = isinstance(amount, Const) and amount.value < 0
        return sign + self.text(amount, tight=True, least=STRENGTH["*" if sign in "+-" and not is_negative else "**"])

    def _assignment(self, name: str, value: Expr) -> str:
        if isinstance(value, Op) and value.op in ("+", "-", "*", "//") and value.args[0] == Name(name):
            return f"{name} {value.op}= {self.text(value.args[1])}"
        return f"{name} = {self.text(value)}"

    def start(self, start: StartSet) -> StartSpec:
        written: StartSpec = {"position": ", ".join(map(self.text, start.position))}
        if len(start.unknowns) == 1 and start.position == (Name(start.unknowns[0].key),):
            written = {}
        written |= {unknown.name: self.range(unknown.low, unknown.high) for unknown in start.unknowns}
        return written if start.filter == TRUE else written | {"filter": self.text(start.filter)}

    def own_start(self, start: StartSet) -> StartSpec:
        """What a question must say, over the task's start."""
        base, own = self._model.start, self.start(start)
        if base is None:
            return own
        inherited = self.start(base)
        whole: StartSpec = {"position": ", ".join(map(self.text, start.position)), **own}
        if "filter" in inherited:
            whole.setdefault("filter", "true")
        if own.keys() - inherited.keys() - {"position", "filter"}:
            return whole  # with all its unknowns, to keep their order
        inherited.setdefault("position", ", ".join(map(self.text, base.position)))
        return {key: value for key, value in whole.items() if inherited.get(key) != value}

    def part(self, part: QuestionPart) -> QuestionSpec:
        def listed(exprs: tuple[Expr, ...]) -> str | tuple[str, ...]:
            return self.text(exprs[0]) if len(exprs) == 1 else tuple(map(self.text, exprs))

        return QuestionSpec(
            where=None if part.where == TRUE else self.text(part.where),
            answer=", ".join(map(pick_text, part.picks)),
            of=listed(part.of),
            by=listed(part.by),
            descending=part.descending,
            first_move=None if part.first_move is None else self.text(part.first_move),
            start=self.own_start(part.start) if part.start else {},
        )


def pick_text(pick: Pick) -> str:
    """A pick as a task file's `answer` spells it, such as smallest(2)."""
    if pick == Pick(PickKind.EXACTLY, 1):
        return "only"
    return f"{pick.kind}({pick.count})" if pick.count else pick.kind.value
