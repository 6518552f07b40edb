"""Messages as the page says them: in Russian, and without the command line's advice."""

from heapbase.language.morphology import capital
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Language, Message, templates, worded

STATUSES = {"exact": "точно", "bounded": "не доказано", "ambiguous": "неоднозначно", "unread": "вопрос не понят"}


def in_russian(text: object) -> str:
    """The message `topic.name` gives way to `page.instead_topic_name`, if the catalogue has one."""
    return worded(_for_the_page(text), Language.RUSSIAN)


def sentence(text: object) -> str:
    """A message on its own, with a capital and a full stop."""
    said = capital(in_russian(text))
    return said if said.endswith((".", "?", "!")) else f"{said}."


def _for_the_page(text: object) -> object:
    message = text.args[0] if isinstance(text, HeapbaseError) and text.code else text
    if not isinstance(message, Message):
        return text
    own = f"page.instead_{message.code.replace('.', '_')}"
    code = own if own.removeprefix("page.") in templates("page") else message.code
    return Message(code, **{name: _for_the_page(argument) for name, argument in message.arguments.items()})


def error_text(error: Exception) -> tuple[str, str]:
    """What went wrong; and a library's own English words for it, if the catalogue has no others."""
    if isinstance(error, MemoryError):
        return sentence(Message("page.no_memory")), ""
    if not isinstance(error, HeapbaseError):
        return sentence(Message("page.internal_error")), str(error)
    if error.code is None:
        return sentence(Message("page.failed")), str(error)
    arguments = error.args[0].arguments
    if error.code == "common.at" and type(arguments["problem"]) is str:
        return sentence(Message("page.failed_at", place=arguments["place"])), arguments["problem"]
    return sentence(error), ""
