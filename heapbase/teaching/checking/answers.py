"""Findings about a draft's answers: their number, the rules that do not bear on them, and wrong ways to reach them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from heapbase.engine.mistakes.methods import WrongMethod, as_pupils_read, without_guard
from heapbase.engine.mistakes.trials import try_on_task
from heapbase.language.reading.errors import TextNotice
from heapbase.language.writing.english import EnglishSummary
from heapbase.language.writing.outline import Outline
from heapbase.teaching.checking.draft import DraftTask, Finding, values_text
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE
from heapbase_builder.rules.model import GameRules, MoveRule, Pick, PickKind, TaskModel

# A method that ignores a whole rule passes just where that rule affects no answer.
_IGNORED_RULES = {
    WrongMethod.BAN_IGNORED: "check.idle_ban",
    WrongMethod.OVERSHOOT_IGNORED: "check.idle_winner",
}
_MOST_MOVES = 12


def about_counts(draft: DraftTask) -> Iterator[Finding]:
    """The questions that no value fits, or not as many as they ask for; then the solver's other warnings."""
    solution = draft.solution
    any_value = {
        one.question for one in draft.source.warnings if one.code == "any_value" and isinstance(one, TextNotice)
    }
    for name, parts in draft.model.questions.items():
        if solution.status[name] == "bounded":
            continue
        for part, fits in zip(parts, solution.fits[name], strict=True):
            if not fits:
                yield Finding("none_fit", Message("check.none_fit", question=name), (name,))
            elif fault := _wrong_count(name, part.picks, fits, asks_for_any=name in any_value):
                yield Finding("wrong_count", fault, (name,))
    for notice in solution.warnings:
        if notice.code not in ("wrong_count", "none_fit"):
            yield Finding(notice.code, notice.message)


def _wrong_count(
    question: str, picks: Sequence[Pick], fits: Sequence[int | tuple[int, ...]], *, asks_for_any: bool
) -> Message | None:
    pick, count, values = picks[0], len(fits), values_text(fits)
    if count < pick.count or (pick.kind is PickKind.EXACTLY and count > pick.count):
        return Message("check.wrong_count", question=question, asked=pick.count, count=count, values=values)
    if count == 1 and {one.kind for one in picks} >= {PickKind.MIN, PickKind.MAX}:
        return Message("check.one_fits", question=question, value=values)
    if count > 1 and asks_for_any and pick.kind is PickKind.MIN:
        return Message("check.several_fit", question=question, values=values)
    return None


def about_methods(draft: DraftTask) -> Iterator[Finding]:
    """The rules that change no answer, and the wrong methods that still reach the key.

    Nothing is said of a key that is itself unsound: it is about to change.
    """
    if draft.key.keys() != draft.solution.answers.keys():
        return
    model = draft.model
    asked = {name: tuple(map(as_pupils_read, parts)) for name, parts in model.asked.items()}
    for rule, without in _rules_left_out(model):
        if draft.answers_of(replace(model, rules=without, questions=asked)) == draft.key:
            yield Finding("idle_rule", Message("check.idle_rule", rule=rule))
    for method in try_on_task(model, draft.key).passing:
        if method in _IGNORED_RULES:
            yield Finding("idle_rule", Message("check.idle_rule", rule=Message(_IGNORED_RULES[method])))
        yield Finding("method_passes", Message("check.method_passes", method=method.description), method=method.value)


def _rules_left_out(model: TaskModel) -> Iterator[tuple[Message, GameRules]]:
    """Each move and each guard in words, and the rules without it."""
    rules = model.rules
    if rules.when != TRUE:
        yield Message("check.idle_guard_of_all"), replace(rules, when=TRUE)
    for place, move in enumerate(rules.moves[:_MOST_MOVES]):
        before, after = rules.moves[:place], rules.moves[place + 1 :]
        if before or after:
            yield _about_move("check.idle_move", move, model), replace(rules, moves=(*before, *after))
        if (free := without_guard(move)) != move:
            yield _about_move("check.idle_guard", move, model), replace(rules, moves=(*before, free, *after))


def _about_move(code: str, move: MoveRule, model: TaskModel) -> Message:
    alone = replace(model, rules=replace(model.rules, moves=(move,), when=TRUE, no_repeat=None))
    return Message(
        code, english=EnglishSummary(model).move(move), russian="; ".join(Outline(alone, signs=False).moves())
    )
