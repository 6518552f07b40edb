"""What one statement calls its players and the things in its heaps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from heapbase.language.reading.text.morphology import MAX_WORD, NOMINAL, meaning, unglued
from heapbase.language.reading.text.sentences import Sentence
from heapbase.language.reading.text.tokens import Token, split

Name = tuple[str, ...]

USUAL_NAMES: tuple[Name, Name] = (("Петя",), ("Ваня",))
_FLEETING_VOWEL = {"павел": "павл", "лев": "льв"}


@dataclass(frozen=True)
class Cast:
    """`names` are the players in the order of play, each as the words of the name; `role` is what both are."""

    names: tuple[Name, Name]
    thing: str | None
    role: str | None = None

    @property
    def players(self) -> tuple[str, str]:
        return " ".join(self.names[0]), " ".join(self.names[1])

    def swapped(self) -> "Cast":
        return replace(self, names=(self.names[1], self.names[0]))

    def mark(self, sentence: Sentence) -> Sentence:
        """A name becomes NAME, and SUBJECT or OBLIQUE by its case; a thing becomes a stone."""
        result: list[Token] = []
        for token in (piece for whole in sentence for piece in self._unglued(whole)):
            if self.thing and _is_noun(token) and _root(token.word).startswith(self.thing):
                token = token.as_kind("камень")
            elif self.role and _is_noun(token) and _root(token.word) == self.role:
                token = token.as_kind("игрок")
            elif token.has("THING"):
                token = token.as_kind(*token.kinds - {"THING"})
            elif _may_be_name(token) or not token.kinds:
                token = self._named(token)
            if not (token.has("NAME") and result and result[-1].has("NAME") and _one_name(result[-1], token)):
                result.append(token)
        return tuple(result)

    def _unglued(self, token: Token) -> list[Token]:
        """«Петянеможет»"""
        if token.kinds or not token.text[0].isupper() or len(token.text) > MAX_WORD or self._named(token).kinds:
            return [token]
        for cut in reversed(range(3, len(token.text))):
            rest = token.word[cut:]
            if self._named(replace(token, text=token.text[:cut])).kinds and (
                pieces := [rest] if meaning(rest) else unglued(rest)
            ):
                return split(token, [token.word[:cut], *pieces])
        return [token]

    def _named(self, token: Token) -> Token:
        words = [(seat, word.lower()) for seat, name in enumerate(self.names, 1) for word in name]
        exact = {seat for seat, word in words if word == token.word}
        declined = {seat for seat, word in words if _declines(word, token.word)}
        seats = exact or declined
        # «Валентина» is a name, and a case of «Валентин».
        if len(seats) != 1 or (exact and declined - exact and token.word[-1] in "ая"):
            return token
        return token.as_kind("NAME", "SUBJECT" if exact else "OBLIQUE", value=seats.pop())


def _one_name(first: Token, second: Token) -> bool:
    return first.value == second.value and first.word[:3] != second.word[:3]


def _declines(name: str, word: str) -> bool:
    stem = _FLEETING_VOWEL.get(name) or (
        name[:-2] if name.endswith(("ый", "ая")) else name[: -1 if name[-1] in "аяйьо" else None]
    )
    stems = [stem, name[:-2] + "к"] if name.endswith(("ок", "ек")) else [stem]
    return any(word.startswith(each) and word[len(each) :] in NOMINAL for each in stems)


def _may_be_name(token: Token) -> bool:
    """Capitalised, and no word that the grammar needs: «Люба» looks like a form of «любой»."""
    capital = token.text[0].isupper() and token.text.isalpha() and len(token.text) > 1
    return capital and (not token.kinds or token.word.startswith(("люб", "слав")))


def _is_noun(token: Token) -> bool:
    return token.text.isalpha() and len(token.text) > 2 and (token.has("THING") or not token.kinds)


def _root(word: str) -> str:
    """Enough of a noun to know it in every case: «палочек» and «палочку» give «палоч»."""
    stem = min((word[:cut] for cut in range(max(3, len(word) - 3), len(word) + 1) if word[cut:] in NOMINAL), key=len)
    return (
        stem[:-2]
        if stem.endswith(("ек", "ок")) and len(stem) > 4
        else stem.removesuffix("к")
        if len(stem) > 3
        else stem
    )


def find_cast(sentences: Sequence[Sentence]) -> Cast:
    return Cast(_find_names(sentences), _find_thing(sentences), _find_role(sentences))


def _find_names(sentences: Sequence[Sentence]) -> tuple[Name, Name]:
    for sentence in sentences:
        if not any(token.has("играть", "игрок", "ходить", "по_очереди", "перед") for token in sentence):
            continue
        for at in (at for at, token in enumerate(sentence) if token.has("и", "с")):
            first = tuple(token.text for token in takewhile(_may_be_name, reversed(sentence[max(0, at - 3) : at])))
            second = tuple(token.text for token in takewhile(_may_be_name, sentence[at + 1 : at + 4]))
            if first and second and first[0] != second[-1] and sentence[at].has("и"):
                opens = [word for word, token in zip(first, reversed(sentence[:at]), strict=False) if token.opens_line]
                first = first[: first.index(opens[0]) + 1] if opens else first
                usual = [name for name in USUAL_NAMES if _declines(name[0].lower(), first[0].lower())]
                if not usual or usual[0][0] == first[0]:
                    return first[::-1], second
    return USUAL_NAMES


def _find_role(sentences: Sequence[Sentence]) -> str | None:
    """«Два пирата, Джек и Билл, ...»"""
    for sentence in sentences:
        words = [token for token in sentence[:8] if token.text.isalnum()]
        match words:
            case [two, noun, name, joiner, *_] if two.has("2", "двое") and _is_noun(noun) and joiner.has("и"):
                if noun.text.islower() and _may_be_name(name):
                    return _root(noun.word)
    return None


def _find_thing(sentences: Sequence[Sentence]) -> str | None:
    """The noun that is counted most, if stones are not."""
    counted: Counter[str] = Counter()
    stones = 0
    for sentence in sentences:
        for before, token in pairwise(sentence):
            if before.has("N", "VAR", "куча", "количество"):
                stones += token.has("камень")
                if _is_noun(token) and token.text.islower():
                    counted[_root(token.word)] += 1
    thing, count = counted.most_common(1)[0] if counted else (None, 0)
    return thing if count > max(stones, 1) else None
