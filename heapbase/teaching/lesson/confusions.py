"""The questions that a pupil answers, unawares, after confusing `any` with `all` in the usual program."""

from msgspec.structs import replace

from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins
from heapbase_builder.rules.expressions import Expr, Op, all_of, op
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.spec import QuestionSpec, TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import SpecWriter


def _some_move(condition: Expr) -> Expr:
    return Op("some_move", (condition,))


# Where the loser's `all` becomes `any`, the loser helps; where the blunder's `any` becomes `all`, he does not.
_CONFUSED: dict[Expr, Expr] = {
    UNLUCKY: Loses(1).condition,
    Loses(1).condition: UNLUCKY,
    Loses(1, within=True).condition: UNLUCKY,
    Op("every_move", (Wins(1).condition,)): UNLUCKY,
    Wins(2).condition: all_of(_some_move(UNLUCKY), op("not", Wins(1).condition)),
    Loses(2).condition: all_of(_some_move(_some_move(UNLUCKY)), op("not", UNLUCKY)),
}


def confused_questions(spec: TaskSpec) -> dict[str, QuestionSpec]:
    """By the name of the real question, for those of the usual shapes."""
    model, confused = compile_task(spec).model, {}
    for name, (part, *further) in model.questions.items():
        if not further and part.where in _CONFUSED:
            # Asked for two values and finding many, a pupil takes the first two.
            picks = (Pick(PickKind.SMALLEST, p.count) if p.kind is PickKind.EXACTLY else p for p in part.picks)
            confused[name] = SpecWriter(model).part(replace(part, where=_CONFUSED[part.where], picks=tuple(picks)))
    return confused
