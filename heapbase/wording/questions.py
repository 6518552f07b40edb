"""A question: what to find, under what conditions, and how to write the answer."""

from heapbase.wording.claims import Claims
from heapbase.wording.errors import UnwordableError
from heapbase.wording.formulas import formula
from heapbase.wording.russian import Noun, cardinal
from heapbase.wording.scene import Scene
from heapbase_builder.rules.task import Part, Pick, Task

VALUE = Noun("значение", "значения", "значений")
_EXTREMES = {"min": "наименьш", "max": "наибольш", "smallest": "наименьш", "largest": "наибольш"}
_TALLIES = {"count": "количество", "sum": "сумму всех", "product": "произведение всех"}


def word_question(name: str, task: Task, scene: Scene) -> str:
    place = f"questions.{name}"
    part, *more = task.questions[name]
    if (
        more
        or part.by
        or part.first_move
        or len(part.of) != 1
        or part.start != task.start
        or Pick("winner") in part.picks
    ):
        raise UnwordableError(place, "this question")
    letter = formula(part.of[0], scene.letters, place)
    kinds = [pick.kind for pick in part.picks]
    pick = part.picks[0]
    order = f"Запишите их в порядке {'убывания' if part.descending else 'возрастания'}."
    if kinds in (["min", "max"], ["max", "min"]):
        one, two = (_EXTREMES[kind] + "ее" for kind in kinds)
        wanted, plural, closing = f"{one} и {two} значения", True, f"Запишите сначала {one} из них, затем {two}."
    elif len(kinds) > 1:
        raise UnwordableError(place, "these answers in a row")
    elif pick.kind in _TALLIES:
        wanted, plural, closing = f"{_TALLIES[pick.kind]} значений", True, ""
    elif pick.kind == "all":
        wanted, plural, closing = "все значения", True, order
    elif pick.count <= 1:
        wanted, plural, closing = (
            f"{_EXTREMES.get(pick.kind, 'единственно').replace('о', 'о')}{'ее' if pick.kind in _EXTREMES else 'е'} значение",
            False,
            "",
        )
    else:
        extreme = f"{_EXTREMES[pick.kind]}их " if pick.kind in _EXTREMES else ""
        wanted, plural, closing = f"{cardinal(pick.count)} {extreme}{VALUE.after(pick.count)}", True, order
    clauses = Claims(scene, f"{place}.where").all_of(part.where)
    head = f"Найдите {wanted} {letter}, при {'которых' if plural else 'котором'}"
    if len(clauses) == 1:
        return f"{head} {clauses[0]}. {closing}".strip()
    bullets = ";\n".join(f"– {clause}" for clause in clauses)
    return f"{head} выполнены {'оба условия' if len(clauses) == 2 else 'все условия'}:\n{bullets}.\n{closing}".strip()
