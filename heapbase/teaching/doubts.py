"""Why an answer is not exact, in Russian, for the documents that show it."""

from heapbase.results import Notice, Solution
from heapbase_builder.messages import Language, Message, worded

# The warnings that cast no doubt on an answer.
_HARMLESS = (
    "skipped_text",
    "misspelt_word",
    "if_none",
    "any_value",
    "assumed_first_move",
    "rebuilt",
    "damaged_table",
    "xor",
)


def casts_doubt(notice: Notice) -> bool:
    return notice.code not in _HARMLESS


def doubt_reasons(solution: Solution, question: str) -> list[str]:
    """What the solution's warnings say against this answer: those about its question, and those about the rules."""
    if solution.status[question] == "exact":
        return []
    notices = filter(casts_doubt, solution.warnings)
    reasons = (worded(one.message, Language.RUSSIAN) for one in notices if _question_of(one) in (None, question))
    return list(dict.fromkeys(reasons))


def _question_of(notice: Notice) -> str | None:
    arguments = notice.message.arguments if isinstance(notice.message, Message) else {}
    return str(arguments["question"]) if "question" in arguments else None
