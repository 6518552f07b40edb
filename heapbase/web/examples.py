"""The catalogue's entries, as the page offers them."""

from functools import cache

from heapbase.language.writing.titles import russian_title
from heapbase.tasks import catalogue
from heapbase_builder.rules.spec import parse_spec


@cache
def example_title(name: str) -> str:
    path = catalogue.entries()[catalogue.spelling(name)]
    return russian_title(parse_spec(path.read_text(encoding="utf-8")).title or name)


def examples_of(kind: str, prefix: str = "") -> dict[str, str]:
    """By name, the Russian titles of the entries of one kind whose names begin so."""
    return {name: example_title(name) for name in sorted(catalogue.entries(kind)) if name.startswith(prefix)}
