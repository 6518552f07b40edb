"""The likely cause of a wrong answer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from heapbase.teaching.grading.answer_key import AnswerKey
from heapbase.teaching.grading.remarks import Slip
from heapbase.teaching.lesson.key import Answer, QuestionRecord
from heapbase_builder.messages import Message, templates


def causes(given: Answer, record: QuestionRecord) -> Iterator[Message]:
    """Each slip that would lead to this wrong answer."""
    key = record.answer
    if sorted(given) == sorted(key):
        yield Message("slip.swapped_order")
        return
    for method, answer in record.wrong_answers.items():
        # A set made by a later release may name methods that this one cannot word.
        if given == answer and method in templates("slip"):
            yield Message(f"slip.{method}")
    for method, values in record.guesses.items():
        if len(given) == len(key) and set(given) <= set(values) and method in templates("slip"):
            yield Message(f"slip.{method}")
    if len(given) == len(key) and all(abs(one - right) <= 1 for one, right in zip(given, key, strict=True)):
        yield Message("slip.off_by_one")
    if len(given) < len(key) and set(given) < set(key):
        yield Message("slip.incomplete")
    elif len(set(given)) == len(given) == len(key) and set(given) <= set(record.fits):
        yield Message("slip.other_value")


class SlipFinder:
    """Names the slips in a pupil's answers, among them the key of another variant."""

    def __init__(self, key: AnswerKey) -> None:
        self._key = key
        self._owners: dict[tuple[str, Answer], set[int]] = defaultdict(set)
        for number, records in key.variants.items():
            for name, record in records.items():
                if record:
                    self._owners[name, record.answer].add(number)

    def slips(self, given: Mapping[str, Answer], variant: int) -> list[Slip]:
        """Each slip that would lead to one of the wrong answers."""
        found: dict[str, list[Message]] = {}
        for name, record in self._key.variants[variant].items():
            if record and given.get(name) and given[name] != record.answer:
                found[name] = list(causes(given[name], record))
        unexplained = [name for name, own in found.items() if not own]
        other = self._other_variant(given, unexplained) if found else None
        for name in found:
            if other is not None and other in self._owners[name, given[name]]:
                copied = Message("slip.other_variant", variant=other)
                # Two keys may differ by one in every number, and then an honest slip is as likely.
                found[name] = [copied] if unexplained else [*found[name], copied]
        return [Slip.of(message, name) for name, own in found.items() for message in own]

    def _other_variant(self, given: Mapping[str, Answer], unexplained: Sequence[str]) -> int | None:
        """The variant whose whole key was handed in, or two of whose answers were, for no other reason.

        Less proves nothing: among thirty keys, some key has any one number.
        """
        if sum(map(len, given.values())) < 2:
            return None
        for number in sorted(set.intersection(*(self._owners[item] for item in given.items()))):
            if len(self._key.variants[number]) == len(given):
                return number
        matches = Counter(number for name in unexplained for number in sorted(self._owners[name, given[name]]))
        return next((number for number, count in matches.most_common(1) if count >= 2), None)
