"""SQL text in words and signs, as DuckDB itself cuts it: a string or a comment is never taken for a keyword."""

import re
from dataclasses import dataclass
from itertools import pairwise

import duckdb

STRING, QUOTED_NAME = "'", '"'


@dataclass(frozen=True)
class SqlToken:
    """One token of SQL.

    `word` is a keyword or a name in capitals, one sign, STRING or QUOTED_NAME. It stands at text[start:end].
    """

    word: str
    start: int
    end: int


def tokens_of(text: str) -> list[SqlToken]:
    """Comments are left out."""
    data = text.encode()
    marks = [*duckdb.tokenize(text), (len(data), None)]  # DuckDB counts bytes
    start, tokens = len(data[: marks[0][0]].decode()), []
    for (first, kind), (last, _) in pairwise(marks):
        piece = data[first:last].decode()
        if kind != duckdb.token_type.comment and (word := re.match(r"\w+|\S", piece)):
            is_string = kind == duckdb.token_type.string_const and not piece.startswith(QUOTED_NAME)
            tokens.append(SqlToken(STRING if is_string else word[0].upper(), start, start + word.end()))
        start += len(piece)
    return tokens


def outline(tokens: list[SqlToken]) -> str:
    """The words, each with a space after it. The spaces before a place in it count the tokens before that place."""
    return "".join(f"{token.word} " for token in tokens)


def with_replacements(text: str, replacements: dict[SqlToken, str]) -> str:
    for token in sorted(replacements, key=lambda token: token.start, reverse=True):
        text = text[: token.start] + replacements[token] + text[token.end :]
    return text
