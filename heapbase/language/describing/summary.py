"""Any task in plain Russian. What has no ready words is shown as a formula."""

import ast
import re

from heapbase_builder.rules.spec import GameSpec, MoveSpec, QuestionSpec, StartSpec, TaskSpec

Players = tuple[str, str]

_BOUNDS = {">=": "не менее", ">": "больше", "<=": "не более", "<": "меньше", "==": "ровно"}
_TARGETS = {
    "any": "в любой одной куче",
    "all": "во всех кучах сразу",
    "larger": "в большей куче",
    "smaller": "в меньшей куче",
}
_NO_REPEAT = {
    "opponent": "последний ход соперника",
    "own": "свой предыдущий ход",
    "both": "ни последний ход соперника, ни свой предыдущий",
}
_ANSWERS = {
    "all": "все значения",
    "min": "наименьшее значение",
    "max": "наибольшее значение",
    "count": "количество значений",
    "sum": "сумма значений",
    "product": "произведение значений",
    "only": "единственное значение",
    "min, max": "наименьшее и наибольшее значения",
    "max, min": "наибольшее и наименьшее значения",
}
_ORDINALS = ("первым", "вторым", "третьим", "четвёртым", "пятым")


def describe(spec: TaskSpec, players: Players = ("Петя", "Ваня")) -> str:
    """One line for each part of the task. `players` are the names of the first and the second player."""
    lines = []
    if spec.parameters:
        lines.append("Параметры: " + "; ".join(_parameter(*entry) for entry in spec.parameters.items()) + ".")
    lines += _game(spec.game, players)
    if spec.start:
        lines.append(f"Начало: {_start(spec.start)}.")
    for name, question in spec.questions.items():
        parts = question if isinstance(question, tuple) else (question,)
        lines.append(f"Вопрос {name}: " + "; затем ".join(_question(part, spec, players) for part in parts) + ".")
    return "\n".join(lines)


def _plural(number: str, one: str, few: str, many: str) -> str:
    if not number.isdecimal():
        return f"{number} {many}"
    tail = int(number[-2:])
    return f"{number} {many if 10 < tail < 15 or not 0 < tail % 10 < 5 else one if tail % 10 == 1 else few}"


def _formula(text: str) -> str:
    words = {"and": "и", "or": "или", "not": "не", "heap": "куча", "other": "другая куча", "to_heap": "куча после хода"}
    text = re.sub(r"\w+", lambda word: words.get(word[0], word[0]), text)
    text = re.sub(r"\bto_(\w+)", r"\1 после хода", text)
    for sign, shown in ((">=", "≥"), ("<=", "≤"), ("!=", "≠"), ("==", "=")):
        text = text.replace(sign, shown)
    return text


def _parameter(name: str, value: str | int | tuple[int | str, ...]) -> str:
    if name == "constraint":
        return f"при условии {_formula(str(value))}"
    return f"{name} из списка {', '.join(map(str, value))}" if isinstance(value, tuple) else _range(name, value)


def _range(name: str, value: str | int) -> str:
    low, dots, high = (part.strip() for part in str(value).partition(".."))
    if not dots:
        return f"{name} = {value}"
    if low and high:
        return f"{low} ≤ {name} ≤ {high}"
    return f"{name} ≥ {low}" if low else f"{name} ≤ {high}" if high else f"{name} — любое целое число"


def _start(start: StartSpec) -> str:
    parts = [f"позиция ({start['position']})"] if "position" in start else []
    parts += [_range(name, value) for name, value in start.items() if name not in ("position", "filter")]
    if "filter" in start:
        parts.append(f"причём {_formula(str(start['filter']))}")
    return ", ".join(parts)


def _game(game: GameSpec, players: Players) -> list[str]:
    heaps = game.heaps or (() if game.numbers else ("s",))
    position = []
    if heaps:
        count = {1: "одна куча", 2: "две кучи", 3: "три кучи"}.get(len(heaps))
        position.append(f"{count or _plural(str(len(heaps)), 'куча', 'кучи', 'куч')} ({', '.join(heaps)})")
    if game.numbers:
        position.append(f"{'числа' if len(game.numbers) > 1 else 'число'} ({', '.join(game.numbers)})")
    position += [f"счётчик {name} (вначале {value})" for name, value in game.memory.items()]
    several = len(heaps) + len(game.numbers) > 1
    lines = [
        f"Играют {players[0]} и {players[1]}, начинает {players[0]}. Позиция: {', '.join(position)}.",
        "Ходы: " + "; ".join(_move(move, several, players) for move in game.moves) + ".",
    ]
    if game.when:
        lines.append(f"Ход разрешён, только если {_formula(game.when)}.")
    if game.no_repeat:
        lines.append(f"Нельзя повторять {_NO_REPEAT[game.no_repeat]}.")
    ending = _condition(game.end, heaps) if game.end else "ходов не осталось"
    lines.append(f"Игра заканчивается, когда {ending}. Побеждает {_winner(game.winner, heaps, players)}.")
    if game.losing_move_counts:
        lines.append("Если последний ход проигрывает, считается, что победитель сделал ещё один ход.")
    if game.no_move:
        stuck = {"loses": "он проигрывает", "wins": "он выигрывает", "ends": "игра заканчивается"}
        lines.append(f"Если игрок не может сделать ход, {stuck[game.no_move]}.")
    return lines


def _condition(text: str, heaps: tuple[str, ...]) -> str:
    found = re.fullmatch(r"(.+?)(>=|<=|==|>|<)(\w+)", text.replace(" ", ""))
    subjects = {"+".join(heaps): "в куче" if len(heaps) == 1 else "в кучах вместе"}
    if len(heaps) > 1:
        subjects["*".join(heaps)] = "произведение куч"
        subjects[f"max({','.join(heaps)})"] = "в наибольшей куче"
        subjects[f"min({','.join(heaps)})"] = "в наименьшей куче"
    if found and found[1] in subjects and found[3].isdecimal():
        return f"{subjects[found[1]]} {_BOUNDS[found[2]]} {found[3]}"
    return _formula(text)


def _winner(text: str, heaps: tuple[str, ...], players: Players) -> str:
    names = {"last": "тот, кто сделал последний ход", "other": "соперник того, кто сделал последний ход"}
    names |= {"first": players[0], "second": players[1]}
    if choice := re.fullmatch(r"\s*(\w+) if (.+?) else (.+)", text):
        otherwise = (
            "его соперник" if (choice[1], choice[3]) == ("last", "other") else _winner(choice[3], heaps, players)
        )
        return f"{names.get(choice[1], choice[1])}, если {_condition(choice[2], heaps)}, иначе {otherwise}"
    return names.get(text.strip(), text)


def _action(text: str) -> str:
    text = text.strip()
    if text == "pass":
        return "пропустить ход"
    found = re.fullmatch(r"(\+|-|\*\*|\*|//|/up:|/exact:)(\w+)(?:\.\.([\w/*+-]+))?", text.replace(" ", ""))
    if not found:
        return (
            f"заменить кучу на «{_formula('heap ' + text)}»" if text[:1] in "+-*/" else f"выполнить «{_formula(text)}»"
        )
    sign, low, high = found.groups()
    amount = _formula(f"любое число от {low} до {high}" if high else low)
    if low == "other" and not high and sign in "+-":
        amount = "столько, сколько в другой куче,"
    return {
        "+": f"добавить {amount}",
        "-": f"убрать {amount}",
        "*": f"умножить на {amount}",
        "**": f"возвести в степень {amount}",
        "//": f"разделить на {amount} с округлением вниз",
        "/up:": f"разделить на {amount} с округлением вверх",
        "/exact:": f"разделить на {amount} (только нацело)",
    }[sign]


def _move(move: str | MoveSpec, several: bool, players: Players) -> str:
    move = MoveSpec(move) if isinstance(move, str) else move
    text = _action(move.do)
    if several and move.do.strip()[:1] in "+-*/=":
        names = move.on if isinstance(move.on, str) else " или ".join(move.on)
        text += " " + _TARGETS.get(names, f"в куче {names}")
    if move.for_:
        name, _, values = move.for_.partition(" in ")
        text += f", где {_formula(_range(name, values))}"
    if move.when:
        text += f", если {_formula(move.when)}"
    if move.otherwise:
        text += f", а иначе {_action(move.otherwise)}"
    notes = [f"так ходит только {players[move.player - 1]}"] if move.player else []
    if move.turn:
        notes.append("только первым ходом игры" if move.turn == "first" else "кроме первого хода игры")
    for uses, whose in ((move.uses, "на двоих"), (move.uses_each, "у каждого игрока")):
        if uses is not None:
            notes.append(f"{_plural(str(uses), 'раз', 'раза', 'раз')} за игру {whose}")
    return text.removesuffix(",") + (f" ({', '.join(notes)})" if notes else "")


def _question(question: QuestionSpec, spec: TaskSpec, players: Players) -> str:
    answer = question.answer if isinstance(question.answer, str) else ", ".join(question.answer)
    unknowns = [name for name in spec.start | question.start if name not in ("position", "filter")]
    values = (question.of,) if isinstance(question.of, str) else question.of or unknowns
    shown = _formula(values[0]) if len(values) == 1 else f"({_formula(', '.join(values))})" if values else ""
    if question.first_move and not question.of:
        shown = "номера первого хода"
    text = "кто выигрывает при правильной игре" if answer == "winner" else f"{_answer(answer)} {shown}".strip()
    if question.where:
        text += f", если {_where(question.where, players)}"
    if question.first_move:
        text += f"; первый ход должен вести в позицию, где {_where(question.first_move, players[::-1])}"
    if question.by:
        text += f"; порядок задаёт {_formula(question.by if isinstance(question.by, str) else ', '.join(question.by))}"
    if question.descending:
        text += "; по убыванию"
    return text + (f"; начало: {_start(question.start)}" if question.start else "")


def _answer(answer: str) -> str:
    if found := re.fullmatch(r"(exactly|smallest|largest)\((\d+)\)", answer):
        if found[1] == "exactly":
            return "ровно " + _plural(found[2], "значение", "значения", "значений")
        stem = "наименьш" if found[1] == "smallest" else "наибольш"
        return _plural(found[2], f"{stem}ее значение", f"{stem}их значения", f"{stem}их значений")
    if answer not in _ANSWERS and "," in answer:
        return ", затем ".join(_answer(part.strip()) for part in answer.split(","))
    return _ANSWERS.get(answer, answer)


def _where(text: str, players: Players) -> str:
    try:
        return _claim(ast.parse(text.strip(), mode="eval").body, players)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _formula(text)


def _claim(node: ast.expr, players: Players) -> str:
    """`players[0]` is to move."""
    match node:
        case ast.BoolOp(op, parts):
            texts = [f"({_claim(p, players)})" if isinstance(p, ast.BoolOp) else _claim(p, players) for p in parts]
            return (", и при этом " if isinstance(op, ast.And) else " или ").join(texts)
        case ast.UnaryOp(ast.Not(), inner):
            return (
                f"неверно, что {_claim(inner, players)}"
                if isinstance(inner, ast.Call)
                else f"не ({_claim(inner, players)})"
            )
        case ast.Call(ast.Name("unlucky"), []):
            return _where("some_move(wins_in(1))", players)
        case ast.Call(ast.Name("some_move" | "every_move" as name), [inner, *labels]):
            among = f" (из ходов {', '.join(ast.unparse(label).strip(chr(39)) for label in labels)})" if labels else ""
            how = "может пойти так" if name == "some_move" else "может пойти только так"
            return f"{players[0]} {how}{among}, что {_claim(inner, players[::-1])}"
        case ast.Call(ast.Name("draws"), []):
            return "при правильной игре не выигрывает никто"
        case ast.Call(ast.Name("finished"), []):
            return "игра окончена"
        case ast.Call(ast.Name(name), arguments) if found := re.fullmatch(r"(wins|loses)(_in|_within)?", name):
            if ast.unparse(node) in ("wins_in(1)", "wins_within(1)"):
                return f"{players[0]} может выиграть своим первым ходом"
            depth = _depth(found[2], ast.unparse(arguments[0])) if arguments else ""
            return f"{players[found[1] == 'loses']} при любой игре соперника выигрывает{depth}"
    return _formula(ast.unparse(node))


def _depth(kind: str | None, moves: str) -> str:
    if moves == "0":
        return ", не сделав ни одного хода"
    ordinal = _ORDINALS[int(moves) - 1] if moves in ("1", "2", "3", "4", "5") else f"{moves}-м"
    if moves == "1":
        return " своим первым ходом"
    if kind == "_in":
        return f" своим {ordinal} ходом (а быстрее не может)"
    return f" не позже чем своим {ordinal} ходом"
