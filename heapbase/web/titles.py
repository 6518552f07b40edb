"""The catalogue's entries by their Russian titles."""

from functools import cache

from heapbase.language.writing.titles import russian_title
from heapbase.tasks import catalogue
from heapbase_builder.rules.spec import parse_spec


@cache
def title_of(name: str) -> str:
    path = catalogue.entries()[catalogue.spelling(name)]
    return russian_title(parse_spec(path.read_text(encoding="utf-8")).title or name)


def titled(kind: str, prefix: str = "") -> dict[str, str]:
    """By name, the entries of one kind whose names begin so."""
    return {name: title_of(name) for name in sorted(catalogue.entries(kind)) if name.startswith(prefix)}
