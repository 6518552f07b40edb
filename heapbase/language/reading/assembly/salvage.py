"""Get a task out of a statement in which the guesses at some sentences have spoilt the rest."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from heapbase.language.reading.assembly.task import assemble
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.questions import Ask
from heapbase.language.reading.facts.rules import ClaimFact
from heapbase.language.reading.scanning.proposing import ReadSentence
from heapbase.language.reading.scanning.rough import rough_question
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase.language.reading.text.sentences import mentions

_MOST_TRIES = 12


def salvaged(scanned: ScannedTask) -> ScannedTask:
    """The task with each guess dropped or made anew, where that leaves more questions answered.

    The words of such a sentence stay unread, so nothing becomes exact by this.
    """
    for doubted, other in islice(_second_guesses(scanned), _MOST_TRIES):
        answered, asked = _answered(scanned)
        if answered == asked:
            break
        changed = _with_sentence(scanned, doubted, other)
        if _answered(changed)[0] > answered:
            scanned = changed
    return scanned


def _second_guesses(scanned: ScannedTask) -> Iterator[tuple[ReadSentence, ReadSentence]]:
    asking = [reading for chunk in scanned.chunks for reading in chunk.readings]
    for reading in (reading for reading in asking if not reading.is_sure):
        unread = reading.unread or reading.sentence
        yield reading, ReadSentence(reading.sentence, rough_question(reading.sentence), unread)
        yield reading, ReadSentence(reading.sentence, (), unread)
    for reading in scanned.rules:
        if reading.facts and not reading.is_sure:
            yield reading, ReadSentence(reading.sentence, None, reading.unread)
    for reading in asking:
        # A remark may fit the frame of a claim by chance, but it names no player.
        is_remark = reading.says(ClaimFact) and not mentions(reading.sentence, "NAME")
        if reading.is_sure and not reading.says(Ask) and is_remark:
            yield reading, ReadSentence(reading.sentence, (), reading.sentence)


def _answered(scanned: ScannedTask) -> tuple[int, int]:
    """How many questions were made out, and how many there are."""
    try:
        assembly = assemble(scanned, {})
    except UnclearError:
        return -1, 0
    return len(assembly.model.questions), len(assembly.questions)


def _with_sentence(scanned: ScannedTask, old: ReadSentence, new: ReadSentence) -> ScannedTask:
    def changed(readings: list[ReadSentence]) -> list[ReadSentence]:
        return [new if reading.sentence is old.sentence else reading for reading in readings]

    chunks = [replace(chunk, readings=changed(chunk.readings)) for chunk in scanned.chunks]
    return replace(scanned, rules=changed(scanned.rules), chunks=chunks)
