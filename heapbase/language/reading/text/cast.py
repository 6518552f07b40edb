"""What one statement calls its players and the things in its heaps."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.text.lexicon import MAX_WORD, analyses, is_only, lemma_of, may_be, meaning
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.spelling import unglued
from heapbase.language.reading.text.tokens import Token, split

Name = tuple[str, ...]

USUAL_NAMES: tuple[Name, Name] = (("Петя",), ("Ваня",))
# For a name that the dictionary lacks.
_ENDINGS = frozenset(["", "а", "я", "у", "ю", "е", "и", "ы", "ой", "ей", "ом", "ем", "ин"])


class Cast(Struct, frozen=True):
    """What one statement calls its players and its stones.

    `names` are the players in the order of play, each as the words of the name; `role` is what both are.
    `thing` lies in heaps, `holder` is a heap and `turn` a move: «алмазы», «тележка», «удар».

    `has_heaps`: the text speaks of heaps, so a bag or a box in it is only where stones are kept.
    `colour_matters`: it names several colours, or names one first in a rule.
    """

    names: tuple[Name, Name]
    thing: str | None
    holder: str | None
    turn: str | None
    role: str | None
    has_heaps: bool
    colour_matters: bool

    @property
    def players(self) -> tuple[str, str]:
        return " ".join(self.names[0]), " ".join(self.names[1])

    def swapped(self) -> "Cast":
        return replace(self, names=(self.names[1], self.names[0]))

    def mark(self, sentence: Sentence) -> Sentence:
        """A name becomes NAME, and SUBJECT or OBLIQUE by its case; a thing becomes a stone."""
        result: list[Token] = []
        for token in (piece for whole in sentence for piece in self._unglued(whole)):
            if self.thing and (_is_noun(token) or token.has("тара")) and self.thing in _lemmas(token.word):
                token = token.as_kind("камень", *(["один_камень"] if may_be(token.word, "sing", "accs") else []))
            elif self.holder and _is_noun(token) and self.holder in _lemmas(token.word):
                token = token.as_kind("куча", *([] if may_be(token.word, "sing") else ["кучи"]))
            elif self.turn and _is_noun(token) and self.turn in _lemmas(token.word):
                token = token.as_kind("ход")
            elif self.role and _is_noun(token) and self.role in _lemmas(token.word):
                token = token.as_kind("игрок")
            elif token.has("тара") and self.has_heaps:
                token = token.as_kind("запас")
            elif token.has("цвет") and not self.colour_matters:
                token = token.as_kind("эпитет")
            elif token.has("THING"):
                token = token.as_kind(*token.kinds - {"THING"})
            elif _may_be_name(token) or not token.kinds:
                token = self._named(token)
            if not (token.has("NAME") and result and result[-1].has("NAME") and _one_name(result[-1], token)):
                result.append(token)
        return tuple(_with_case(result, at) for at in range(len(result)))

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


def _with_case(tokens: Sequence[Token], at: int) -> Token:
    """A name that is not declined, as «Базилио», may be in any case. In «при любой игре Ваня.» one was left so."""
    token = tokens[at]
    if not token.has("SUBJECT"):
        return token
    follows_play = mentions(tokens[max(0, at - 1) : at], "ход", "игра", "действие", "ответ")
    is_governed = follows_play and mentions(tokens[max(0, at - 4) : at], "любой", "каждый", "после", "от", "неудачный")
    if is_governed and all(after.has(",", ";", ")", "и", "ITEM") for after in tokens[at + 1 : at + 2]):
        return token.as_kind("NAME", "OBLIQUE", value=token.value)
    if token.word[-1] in "оеиуэю" or (may_be(token.word, "Name", "Fixd") and not may_be(token.word, "Name", "masc")):
        return token.as_kind("NAME", "SUBJECT", "OBLIQUE", value=token.value)
    return token


def is_third_player(sentence: Sentence, at: int) -> bool:
    """The word is one more name beside the players': «Коля, Петя и Ваня», «Петя и Ваня играют с Колей»."""
    token, before, after = sentence[at], sentence[:at], sentence[at + 1 :]
    if not (token.is_stranger and token.text.istitle() and may_be(token.word, "Name")):
        return False
    leads = len(after) > 2 and after[0].has(",") and after[1].has("NAME") and after[2].has("и")
    return leads or (mentions(before[-1:], "с") and mentions(before, "играть"))


def _one_name(first: Token, second: Token) -> bool:
    return first.value == second.value and first.word[:3] != second.word[:3]


def _declines(name: str, word: str) -> bool:
    stem = name[:-1] if name[-1] in "аяйьо" else name
    return name in _lemmas(word) or (word.startswith(stem) and word[len(stem) :] in _ENDINGS)


def _lemmas(word: str) -> list[str]:
    return list(dict.fromkeys(analysis.headwords[0] for analysis in analyses(word)))


def _may_be_name(token: Token) -> bool:
    """Capitalised, and no word that the grammar needs: «Люба» looks like a form of «любой»."""
    capital = token.text[0].isupper() and token.text.replace("-", "").isalpha() and len(token.text) > 1
    return capital and (token.is_stranger or may_be(token.word, "Name") or token.word.startswith("люб"))


def _is_noun(token: Token) -> bool:
    free = token.has("THING", "быт", "стол") or not token.kinds
    return free and len(token.text) > 2 and may_be(token.word, "NOUN")


def find_cast(sentences: Sequence[Sentence]) -> Cast:
    tokens = [token for sentence in sentences for token in sentence]
    colours = {lemma_of(token.word) for token in tokens if token.has("цвет")}
    coloured = [sentence for sentence in sentences if mentions(sentence, "цвет")]
    thing = _find_thing(sentences)
    return Cast(
        _find_names(sentences),
        thing,
        _find_holder(sentences, thing) if not mentions(tokens, "куча", "тара") else None,
        _find_turn(tokens),
        _find_role(sentences),
        has_heaps=sum(token.has("куча") for token in tokens) > 2 * sum(token.has("тара") for token in tokens),
        colour_matters=len(colours) > 1 or any(mentions(sentence, "N") for sentence in coloured[:1]),
    )


def _find_names(sentences: Sequence[Sentence]) -> tuple[Name, Name]:
    for sentence in sentences:
        introduces = mentions(sentence, "играть", "игрок", "ходить", "по_очереди", "перед")
        for at in (at for at, token in enumerate(sentence) if token.has("и")):
            first, second = _name_before(sentence, at), _name_after(sentence, at)
            if not first or not second or first[-1] == second[-1]:
                continue
            if not introduces and not (_wins(first, sentences) and _wins(second, sentences)):
                continue
            if mentions(sentence[:at], "перед") and not may_be(first[-1].lower(), "nomn"):
                return _nominative(first), _nominative(second)
            is_declined = any(
                usual != first[-1] and _declines(usual.lower(), first[-1].lower()) for (usual,) in USUAL_NAMES
            )
            if not is_declined:
                return first, second
    return _most_named(sentences) or USUAL_NAMES


def _name_before(sentence: Sentence, at: int) -> Name:
    """It does not reach back into the line above, which may be a heading."""
    words: list[str] = []
    for token in takewhile(_may_be_name, reversed(sentence[max(0, at - 3) : at])):
        if words and _is_plural_role(token):
            break
        words.insert(0, token.text)
        if token.opens_line:
            break
    return tuple(words)


def _name_after(sentence: Sentence, at: int) -> Name:
    """«... и кот Базилио»"""
    start = at + 2 if any(_is_noun(token) and token.text.islower() for token in sentence[at + 1 : at + 2]) else at + 1
    return tuple(token.text for token in takewhile(_may_be_name, sentence[start : start + 3]))


def _wins(name: Name, sentences: Sequence[Sentence]) -> bool:
    """The name comes up where winning is spoken of."""
    spoken = (token for sentence in sentences if mentions(sentence, "выиграть") for token in sentence)
    return any(_may_be_name(token) and _declines(name[-1].lower(), token.word) for token in spoken)


def _most_named(sentences: Sequence[Sentence]) -> tuple[Name, Name] | None:
    """The two first names that come again and again, in the order in which they first come."""
    words = [token.text for sentence in sentences for token in sentence if _may_be_name(token)]
    counts = Counter(_nominative((word,)) for word in words if may_be(word.lower(), "Name"))
    frequent = [name for name, count in counts.items() if count > 1]
    return (frequent[0], frequent[1]) if len(frequent) == 2 and not set(counts) & set(USUAL_NAMES) else None


def _nominative(name: Name) -> Name:
    """«перед Полиной и Верой»"""
    known = [[each for each in analyses(word.lower()) if "Name" in each.grammemes] for word in name]
    return tuple(each[0].headwords[0].title() if each else word for word, each in zip(name, known, strict=True))


def _is_plural_role(token: Token) -> bool:
    return _is_noun(token) and may_be(token.word, "anim", "plur", "nomn") and not may_be(token.word, "Name")


def _find_role(sentences: Sequence[Sentence]) -> str | None:
    """«Два пирата, Джек и Билл, ...», «Пираты Джек и Билл ...»"""
    for sentence in sentences:
        words = [token for token in sentence[:8] if token.text.isalnum()]
        match words:
            case [two, noun, name, joiner, *_] if two.has("2", "двое") and _is_noun(noun) and joiner.has("и"):
                if noun.text.islower() and _may_be_name(name):
                    return lemma_of(noun.word)
            case [noun, name, joiner, *_] if _is_plural_role(noun) and _may_be_name(name) and joiner.has("и"):
                return lemma_of(noun.word)
    return None


def _find_holder(sentences: Sequence[Sentence], thing: str | None) -> str | None:
    """The noun that things are again and again put in or counted in, where the text names no heap."""
    counted: Counter[str] = Counter()
    for sentence in (each for each in sentences if mentions(each, "N", "VAR")):
        words = [token for token in sentence if not token.has("ORD", "N", "любой", "каждый", "оба", "этот")]
        for before, token in pairwise(words):
            if before.has("в", "из") and not token.kinds and _is_noun(token) and token.text.islower():
                counted.update(lemma for lemma in _lemmas(token.word) if lemma != thing)
    return next((lemma for lemma, count in counted.most_common(1) if count > 2), None)


def _find_turn(tokens: Sequence[Token]) -> str | None:
    """The noun of «побеждает первым ударом», if that is said more than once."""
    counted = Counter(
        lemma_of(noun.word)
        for ordinal, noun in pairwise(tokens)
        if ordinal.word in ("первым", "вторым")
        and not noun.kinds
        and noun.text.islower()
        and is_only(noun.word, "NOUN", "ablt")
    )
    return next((lemma for lemma, count in counted.most_common(1) if count > 1), None)


def _find_thing(sentences: Sequence[Sentence]) -> str | None:
    """The noun that is counted most, if stones are not."""
    counted: Counter[str] = Counter()
    stones = 0
    for sentence in sentences:
        for before, token in pairwise(sentence):
            if before.has("N", "VAR", "куча", "количество"):
                stones += token.has("камень")
                if (
                    _is_noun(token) or (token.has("тара") and may_be(token.word, "plur", "gent"))
                ) and token.text.islower():
                    counted.update(_lemmas(token.word))
    thing, count = counted.most_common(1)[0] if counted else (None, 0)
    return thing if count > max(stones, 1) else None
