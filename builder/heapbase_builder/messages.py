"""Errors, warnings and help in English and Russian, worded from the catalogue in data/messages."""

import tomllib
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from string import Formatter
from typing import Self

from heapbase_builder.shipped import DATA_FOLDER


class Language(StrEnum):
    """The languages of the catalogue, by their keys in its files."""

    ENGLISH = "en"
    RUSSIAN = "ru"


class Message(str):
    """Something to tell a user: a text in English that keeps its `code` and `arguments`, to be worded again in Russian.

    The code "store.no_table" is the entry [no_table] of data/messages/store.toml. An argument that is itself a Message
    is worded in the same language, so join messages by arguments or by `joined`: an f-string would keep only English.
    """

    code: str
    arguments: dict[str, object]

    def __new__(cls, code: str, /, **arguments: object) -> Self:
        message = super().__new__(cls, _word(code, arguments, Language.ENGLISH))
        message.code, message.arguments = code, arguments
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.code,), self.arguments


def worded(text: object, language: Language) -> str:
    """A message, or an error that carries one, in the language. Any other text stays as it is."""
    if isinstance(text, BaseException) and len(text.args) == 1:
        text = text.args[0] if isinstance(text.args[0], Message) else text
    return _word(text.code, text.arguments, language) if isinstance(text, Message) else str(text)


def joined(separator: str, parts: Sequence[str]) -> Message:
    """Several messages as one."""
    return Message("common.joined", parts=_Joined(separator, parts))


class _Joined:
    """The argument of a joined message."""

    def __init__(self, separator: str, parts: Sequence[str]) -> None:
        self.separator, self.parts = separator, parts


class _Wording(Formatter):
    """Fills a template, with nested messages and numbers as the language writes them."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, _Joined):
            return worded(value.separator, self._language).join(worded(part, self._language) for part in value.parts)
        if isinstance(value, Message | BaseException):
            return format(worded(value, self._language), format_spec)
        text = format(value, format_spec)
        if self._language is Language.RUSSIAN and isinstance(value, int | float):
            return text.replace(",", " ").replace(".", ",")
        return text


def _word(code: str, arguments: dict[str, object], language: Language) -> str:
    topic, _, name = code.partition(".")
    return _Wording(language).vformat(templates(topic)[name][language], (), arguments)


@cache
def templates(topic: str) -> dict[str, dict[str, str]]:
    """One file of the catalogue: by name, then by language. A command reads only the files that it speaks from."""
    return tomllib.loads((DATA_FOLDER / "messages" / f"{topic}.toml").read_text(encoding="utf-8"))
