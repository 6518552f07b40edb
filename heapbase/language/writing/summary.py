"""Any task in a few lines of plain Russian. What has no ready words is a formula in school notation."""

from dataclasses import dataclass, replace
from typing import assert_never

from heapbase.language.morphology import Case, Gender, cardinal, listed, noun_after, ordinal
from heapbase.language.writing.conditions import covers
from heapbase.language.writing.formulas import Notation
from heapbase.language.writing.outline import Outline, repeat_words
from heapbase.language.writing.players import Player, players_of
from heapbase.language.writing.questions import wanted_values
from heapbase.language.writing.titles import question_name
from heapbase.language.writing.traits import loser_may_move_last
from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins, claim_of
from heapbase_builder.rules.expressions import FALSE, PROBES, TRUE, Const, Expr, Name, Op, involves
from heapbase_builder.rules.model import NoMove, Parameter, PickKind, QuestionPart, TaskModel
from heapbase_builder.rules.plain import plain_move

_BOUNDS = {">=": "не менее", ">": "больше", "<=": "не более", "<": "меньше", "==": "ровно"}
_TOTALS = {
    "+": "в кучах вместе",
    "*": "произведение размеров куч",
    "max": "в наибольшей куче",
    "min": "в наименьшей куче",
}


@dataclass(frozen=True)
class Summary:
    """A task in a few lines. `questions` has what each one asks for, as a phrase, by its name."""

    setting: tuple[str, ...]
    play: tuple[str, ...]
    start: tuple[str, ...]
    questions: dict[str, str]

    @property
    def rules(self) -> tuple[str, ...]:
        return (*self.setting, *self.play, *self.start)

    @property
    def text(self) -> str:
        asked = (f"Вопрос {question_name(name)}: {text}." for name, text in self.questions.items())
        return "\n".join([*self.rules, *asked])


def summarize(model: TaskModel) -> Summary:
    outline = Outline(model, signs=False)
    return Summary(
        setting=tuple(_setting(outline)),
        play=(*_moves(outline), *_ending(outline)),
        start=(f"Начало: {outline.start(model.start)}.",) if model.start else (),
        questions={name: question_text(model, name) for name in model.questions},
    )


def question_title(name: str) -> str:
    return f"Задание {name}" if name.isdecimal() else f"Вопрос {question_name(name)}"


def question_text(model: TaskModel, name: str) -> str:
    """What one of `model.asked` asks for."""
    outline = Outline(model, signs=False)
    return "; затем ".join(_part(part, outline) for part in model.asked[name])


def speed(depth: int, *, by_own_move: bool) -> str:
    """How soon the winner wins, at the latest. In misère play it is the loser who moves last."""
    if depth == 0:
        return ", не сделав ни одного хода"
    if by_own_move:
        return " своим первым ходом" if depth == 1 else f" не позже чем своим {ordinal(depth, Case.INSTRUMENTAL)} ходом"
    most = f"{cardinal(depth, Case.GENITIVE)} {noun_after(depth, 'ход', Case.GENITIVE)}"
    return ", сделав один ход" if depth == 1 else f", сделав не более {most}"


def _setting(outline: Outline) -> list[str]:
    model, rules, notation = outline.model, outline.model.rules, outline.notation
    position = []
    if count := len(rules.heaps):
        position.append(
            f"{cardinal(count, gender=Gender.FEMININE)} {noun_after(count, 'куча')} ({', '.join(rules.heaps)})"
        )
    if rules.numbers:
        position.append(f"{'числа' if len(rules.numbers) > 1 else 'число'} ({', '.join(rules.numbers)})")
    position += [f"счётчик {name} (вначале {notation.value(value)})" for name, value in rules.memory]
    first, second = model.players
    lines = [f"Играют {first} и {second}, начинает {first}. Позиция: {', '.join(position)}."]
    parameters = [_parameter(parameter, notation) for parameter in model.parameters]
    if model.constraint != TRUE:
        parameters.append(f"при условии {notation.condition(model.constraint)}")
    # A single task has its parameters' values in place.
    return [f"Параметры: {'; '.join(parameters)}.", *lines] if model.is_family else lines


def _parameter(parameter: Parameter, notation: Notation) -> str:
    if isinstance(parameter.values, tuple):
        return f"{parameter.name} из списка {', '.join(map(str, parameter.values))}"
    return notation.between(parameter.name, parameter.values.low, parameter.values.high)


def _moves(outline: Outline) -> list[str]:
    rules = outline.model.rules
    lines = [f"Ходы: {'; '.join(outline.moves()) or 'нет'}."]
    if rules.when != TRUE:
        lines.append(f"Ход разрешён, только если {outline.notation.condition(rules.when)}.")
    if rules.no_repeat:
        lines.append(f"Нельзя повторять {repeat_words(rules.no_repeat)}.")
    return lines


def _ending(outline: Outline) -> list[str]:
    rules = outline.model.rules

    def condition(expr: Expr) -> str:
        match expr:
            case Op(sign, (Name(name), Const(bound))) if sign in _BOUNDS and rules.heaps == rules.targets == (name,):
                return f"в куче {_BOUNDS[sign]} {bound}"
            case Op(sign, (Op(total) as size, Const(bound))) if sign in _BOUNDS and total in _TOTALS:
                if not rules.numbers and covers(total, size, rules.heaps):
                    return f"{_TOTALS[total]} {_BOUNDS[sign]} {bound}"
        return outline.notation.condition(expr)

    winner = f"Побеждает {outline.winner(rules.winner, condition)}."
    match rules.no_move:
        case NoMove.LOSES:
            stuck = "Игрок, который не может сделать ход, проигрывает."
        case NoMove.WINS:
            stuck = "Игрок, который не может сделать ход, выигрывает."
        case NoMove.ENDS:
            stuck = "Так же определяется победитель, если игрок не может сделать ход."
        case _:
            assert_never(rules.no_move)
    if rules.end == FALSE:
        lines = [f"Игра заканчивается, когда ходов не осталось. {winner if rules.no_move is NoMove.ENDS else stuck}"]
    else:
        lines = [f"Игра заканчивается, когда {condition(rules.end)}. {winner}"]
        lines += [] if rules.no_move is NoMove.LOSES else [stuck]
    if rules.losing_move_counts:
        lines.append("Если последний ход проигрывает, считается, что победитель сделал ещё один ход.")
    return lines


def _part(part: QuestionPart, outline: Outline) -> str:
    claims = _ClaimOutline(outline, mover=0)
    notation = claims.notation
    values = part.of or [Name(unknown.key) for unknown in outline.model.start_of(part).unknowns]
    if part.first_move is not None and not part.of:
        moves = Outline(outline.model, signs=True).numbered_moves()
        legend = ", ".join(f"{number} — «{text}»" for number, text in moves.items())
        name = f"номера первого хода ({legend})"
    else:
        name = notation.amount(values[0]) if len(values) == 1 else notation.point(values)
    if part.picks[0].kind is PickKind.WINNER:
        text = "кто выигрывает при правильной игре: {} (1) или {} (2)".format(*outline.model.players)
    else:
        text = wanted_values(part.picks, name, case=Case.NOMINATIVE)
    if part.where != TRUE:
        text += f", если {notation.condition(part.where)}"
    if part.first_move is not None:
        text += f"; первый ход должен вести в позицию, где {claims.after_move(part.first_move)}"
    if part.by:
        text += f"; порядок задаёт {', затем '.join(map(notation.value, part.by))}"
    if part.descending:
        text += "; по убыванию"
    return f"{text}; начало: {outline.start(part.start)}" if part.start else text


@dataclass(frozen=True)
class _ClaimOutline:
    """Words for what a question says of a position where player `mover` (0 or 1) is to move."""

    outline: Outline
    mover: int

    @property
    def notation(self) -> Notation:
        return Notation(self.outline.notation.letters, self._words)

    def after_move(self, condition: Expr) -> str:
        return replace(self, mover=1 - self.mover).notation.condition(condition)

    def _words(self, expr: Expr) -> str | None:
        player = players_of(self.outline.model)[self.mover]
        match claim_of(expr), expr:
            case Wins() | Loses() as claim, _:
                return self._outcome(claim)
            case _, Op("not", (inner,)) if denial := self._denial(inner):
                return denial
            case _, Op("some_move", (inner,), labels):
                return f"{player} может пойти так{self._among(labels)}, что {self.after_move(inner)}"
            case _, Op("every_move", (inner,), labels):
                return f"{player} может пойти только так{self._among(labels)}, что {self.after_move(inner)}"
            case _, Op("count_moves", (inner,), labels):
                among = self._among(labels, "из ходов")
                return f"число ходов {player.genitive}{among}, после которых ({self.after_move(inner)})"
            case _, Op("and", parts) if involves(expr, *PROBES):
                # Words about a further move take in all that follows them, so only the last part may be left open.
                last = self.notation.condition(parts[-1]) if parts[-1] == UNLUCKY else self._closed(parts[-1])
                return ", и при этом ".join([*map(self._closed, parts[:-1]), last])
            case _, Op("draws"):
                return "при правильной игре не выигрывает никто"
            case _, Op("finished"):
                return "игра окончена"
        return self.outline.history(expr)

    def _closed(self, expr: Expr) -> str:
        """A part of a condition, in brackets unless its end is clear."""
        match expr:
            case Op("not", (inner,)) if denial := self._denial(inner):
                return denial
        return self.notation.nested(expr)

    def _sides(self, claim: Wins | Loses) -> tuple[Player, Player]:
        """The winner and the loser."""
        players = players_of(self.outline.model)
        winner = self.mover if isinstance(claim, Wins) else 1 - self.mover
        return players[winner], players[1 - winner]

    def _denial(self, expr: Expr) -> str | None:
        """Words for the opposite of a claim, if it has no lower bound on the number of moves."""
        claim = claim_of(expr)
        if not isinstance(claim, Wins | Loses):
            return None
        winner, _ = self._sides(claim)
        if claim.depth is None:
            return f"у {winner.genitive} нет выигрышной стратегии"
        rules = self.outline.model.rules
        if claim.depth > 0 and not loser_may_move_last(rules) and (claim.within or claim.depth == 1):
            return f"{winner} не может гарантированно выиграть{speed(claim.depth, by_own_move=True)}"
        return None

    def _outcome(self, claim: Wins | Loses) -> str:
        winner, loser = self._sides(claim)
        by_own_move = not loser_may_move_last(self.outline.model.rules)
        if claim == Wins(1) and by_own_move:
            return f"{winner} может выиграть своим первым ходом"
        text = f"{winner} при любой игре {loser.agreed('соперника', 'соперницы')} выигрывает"
        if claim.depth is None:
            return text
        if claim.within or claim.depth < 2:
            at_most = " или раньше" if claim.within and claim.depth == 1 else ""
            return text + speed(claim.depth, by_own_move=by_own_move) + at_most
        if by_own_move and isinstance(claim, Wins):
            return f"{text} своим {ordinal(claim.depth, Case.INSTRUMENTAL)} ходом (а быстрее не может)"
        return f"{text}{speed(claim.depth, by_own_move=by_own_move)} (а быстрее — не всегда)"

    def _among(self, labels: tuple[str, ...], lead: str = "ходом") -> str:
        if not labels:
            return ""
        rules, signs = self.outline.model.rules, Outline(self.outline.model, signs=True)
        plain = [(move.label, plain_move(move, rules)) for move in rules.moves]
        texts = [
            "; ".join(signs.move(move) for own, move in plain if own == label and move) or label for label in labels
        ]
        return f" ({lead} {listed([f'«{text}»' for text in texts], 'или')})"
