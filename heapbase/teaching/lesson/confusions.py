"""The questions that a pupil answers, unawares, after confusing `any` with `all` in the usual program."""

import re

from msgspec.structs import replace

from heapbase_builder.rules.spec import QuestionSpec, TaskSpec

_BLUNDER = "some_move(wins_in(1))"
# Where the loser's `all` becomes `any`, the loser helps; where the blunder's `any` becomes `all`, he does not.
_CONFUSED = {
    _BLUNDER: "loses_in(1)",
    "unlucky()": "loses_in(1)",
    "loses_in(1)": _BLUNDER,
    "loses_within(1)": _BLUNDER,
    "every_move(wins_in(1))": _BLUNDER,
    "wins_in(2)": f"some_move({_BLUNDER}) and not wins_in(1)",
    "loses_in(2)": f"some_move(some_move({_BLUNDER})) and not {_BLUNDER}",
}


def confused_questions(spec: TaskSpec) -> dict[str, QuestionSpec]:
    """By the name of the real question, for those of the usual shapes."""
    confused = {}
    for name, question in spec.questions.items():
        if isinstance(question, QuestionSpec) and (where := _CONFUSED.get(re.sub(r"\s", "", question.where or ""))):
            # Asked for two values and finding many, a pupil takes the first two.
            answer = question.answer
            if isinstance(answer, str):
                answer = "min" if answer == "only" else answer.replace("exactly", "smallest")
            confused[name] = replace(question, where=where, answer=answer)
    return confused
