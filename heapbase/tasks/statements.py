"""From a file's text to the tasks that it states."""

import re
from collections.abc import Iterator
from dataclasses import replace

from heapbase.language.reading.errors import TextNotice
from heapbase.language.reading.reader import read_statements
from heapbase.results import Source
from heapbase.tasks.documents import FileText
from heapbase.tasks.formats.signs import FORMULA, MAX_CHARACTERS, PICTURE, RECOGNISED, UNKNOWN
from heapbase.tasks.papers import PaperContents, paper_contents
from heapbase.tasks.passages import GAME_NUMBERS
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT, topics
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

# A raised number after a word cites a footnote, whose text was not found.
_LOST = re.compile(rf"{re.escape(FORMULA)}|{re.escape(PICTURE)}|{UNKNOWN}+|(?<=[а-яё][а-яё.,;:])\^\d+")
_QUOTED_AROUND = 30
# A longer text is not worth the reader's time: the data files of other tasks have millions of characters.
_LONGEST_WITHOUT_GAME = 10_000


def statements(file: FileText) -> Iterator[tuple[str, Source | InputError]]:
    """Each task, or why it was not read, with the text in which the spans of its warnings and errors count."""
    contents = _contents(file)
    has_real_game = not contents.lookalikes.issuperset(contents.games)
    for text in contents.games:
        plain = text.replace(RECOGNISED, "")
        for result in read_statements(plain):
            if text in contents.lookalikes and has_real_game and not _is_sure(result):
                continue
            if isinstance(result, Source):
                has_neighbours = len(contents.games) > 1
                result = _with_doubts(result, plain, recognised=RECOGNISED in text, has_neighbours=has_neighbours)
                result = _with_scans_named(result, file.scanned_pages)
                if contents.has_other_tasks:
                    result = _with_missing_named(result)
            yield plain, result


def _is_sure(result: Source | InputError) -> bool:
    return isinstance(result, Source) and not result.doubts


def _contents(file: FileText) -> PaperContents:
    if len(file.text) > _LONGEST_WITHOUT_GAME and not topics(file.text[:MAX_CHARACTERS]):
        raise InputError(Message("documents.no_game"))
    if len(file.text) > MAX_CHARACTERS:
        raise LimitError(Message("documents.text_too_long", limit=MAX_CHARACTERS))
    contents = paper_contents(file.text)
    # A pasted statement is the reader's, whole.
    if file.plain and not contents.has_other_tasks and len(contents.games) < 2:
        return replace(contents, games=[file.text])
    if contents.games:
        return contents
    if not contents.has_other_tasks and len(topics(file.text)) >= 2:
        return replace(contents, games=[file.text.replace(PAGES_LEFT_OUT, "")])
    pictures = PICTURE in file.text and not contents.has_other_tasks
    raise InputError(Message("documents.only_pictures" if pictures else "documents.no_game"))


def _with_scans_named(source: Source, pages: tuple[int, ...]) -> Source:
    """Scanned pages cast no doubt on this task, but may hold others."""
    if not pages:
        return source
    message = Message("documents.scanned_pages", pages=", ".join(map(str, pages)))
    return replace(source, warnings=(*source.warnings, TextNotice("scanned_pages", message)))


def _with_missing_named(source: Source) -> Source:
    """In a whole paper a game has three questions."""
    numbers = [str(number) for number in GAME_NUMBERS]
    found = {name[:2] for name in source.questions}
    missing = [number for number in numbers if number not in found]
    if not missing or not found.issubset(numbers):
        return source
    message = Message("documents.missing_questions", numbers=", ".join(missing))
    return replace(source, warnings=(*source.warnings, TextNotice("missing_questions", message)))


def _with_doubts(source: Source, text: str, *, recognised: bool, has_neighbours: bool) -> Source:
    """No answer is exact if a part of the task's text is not known for sure, whatever the reader made of the rest."""
    own = source.statement or text
    if lost := _LOST.search(own):
        words = " ".join(own[max(0, lost.start() - _QUOTED_AROUND) : lost.end() + _QUOTED_AROUND].split())
        spans = tuple(mark.span() for mark in _LOST.finditer(text))
        notice = TextNotice("lost_text", Message("documents.lost_text", words=words), spans)
    elif recognised:
        notice = TextNotice("recognised_text", Message("documents.recognised_text"))
    elif has_neighbours and "19" in source.questions and len(source.questions) > len(GAME_NUMBERS):
        notice = TextNotice("mixed_questions", Message("documents.mixed_questions", count=len(source.questions)))
    else:
        return source
    doubts = {name: source.doubts.get(name, "ambiguous") for name in source.questions or source.spec.questions}
    return replace(source, warnings=(*source.warnings, notice), doubts=doubts, contested=())
