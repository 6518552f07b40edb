"""Sentences that no frame fits and that cost a task nothing: scenery, and the notes of a site."""

from itertools import pairwise, takewhile

from msgspec import Struct

from heapbase.language.reading.scanning.certifying import FUNCTION_WORDS, is_unmarked
from heapbase.language.reading.text.lexicon import may_be
from heapbase.language.reading.text.sentences import Sentence, may_state_rule, mentions
from heapbase.language.reading.text.tokens import Token
from heapbase.language.reading.text.vocabulary import MOVE_WORDS, concepts

# Negations, modals, quantifiers and comparisons: beside a word of the game they may state a rule.
_MARKS = concepts(
    """не нет ни нельзя мочь должен только если каждый любой все оба некоторый несколько никогда без гарантированно
    больше меньше равно другой различный последний ORD двое новый"""
)
_LIMITS = concepts("не нет нельзя только если должен больше меньше последний другой")
_CONDUCT = concepts("делать играть правильный мочь нельзя должен другой последний")
_HANDLING = concepts("получить двигать_камни выбрать найти остаться давать")

_PLAYERS = concepts("игрок NAME игра играть соперник ответ")
_PIECES = concepts("куча камень позиция количество значение условие")
_PLAY = concepts("ход выиграть проиграть")
# Words that any aside may have.
_HARMLESS = (FUNCTION_WORDS | _MARKS | _PLAYERS | _PIECES) | concepts(
    """и или от до за перед после через между затем сначала делать решили стол задание вопрос оформление
    разделитель FURNITURE INITIAL TASK примечание теория говорить видеть стремиться использовать момент найти найденный
    ответьте описать правильный простой следующий известно давать выбрать получить потому то_есть отдельный буква
    ошибка ошибиться действие способ запас по_выбору мера последовательность выше порядок остаться двигать_камни / *
    результат обозначать часть включая SUBJECT OBLIQUE"""
)
# Words that say nothing of the game unless a word of the game is beside them.
_OFF_TOPIC = concepts(
    """продолжаться конец начало сторона старый предыдущий цель встретиться смысл зависимость вместо сразу
    позже быстрее хватать неважно специально сколько какой неизвестный независимо позволять цифра граница"""
)
_NOTE_WORDS = FUNCTION_WORDS | concepts(
    "и все процент решили ответьте правильный неудачный удовлетворять задание вопрос найти"
)
# A clause of scenery tells where or when: «пока идёт дождь», «где они отдыхают после экзамена».
_CLAUSE_WORDS = FUNCTION_WORDS | concepts("и за пока после продолжаться")
_HINT_WORDS = ("подсказка", "совет")


def is_aside(sentence: Sentence, *, after_question: bool) -> bool:
    """It has no number, says nothing of moves or of winning, and has no mark beside a word of the game."""
    scene = _Scene(sentence)
    if sentence[0].word in _HINT_WORDS and mentions(sentence[1:2], ":"):
        return not may_state_rule(tuple(token for token in sentence if not token.has("1"))) and not scene.has(
            "NAME", "не"
        )
    if not scene.has_only_scenery:
        return False
    if scene.may_change_answer if after_question else scene.may_limit_moves:
        return False
    if scene.has("NAME") and ((scene.has_action and scene.has("SUBJECT")) or scene.has("делать")):
        # What both players do is scenery; what one of them does may be a rule.
        return scene.subjects == {1, 2} and scene.has_action and not scene.is_marked
    if scene.has("ответ") and scene.has("найти", "должен"):
        # A word on the answer may change what is asked.
        return not (scene.strange_words or scene.is_marked or scene.has(*_PIECES, "буква", "порядок", "часть"))
    if scene.has(*_PIECES, *_PLAY):
        may_rule = scene.has_limit if scene.is_everyday else scene.is_marked or scene.handles_pieces
        return not scene.has_action and not may_rule
    if scene.is_marked and scene.has(*_PLAYERS, "этот", "так", "он"):
        return not scene.has_action and (scene.is_everyday or not scene.has(*_CONDUCT))
    return True


class _Scene(Struct, frozen=True):
    """The signs by which a sentence is told from a rule."""

    sentence: Sentence

    def has(self, *kinds: str) -> bool:
        return mentions(self.sentence, *kinds)

    @property
    def has_only_scenery(self) -> bool:
        allowed = set(_HARMLESS)
        if self.has("быт") and not self.has("NAME"):
            # «Победитель получает приз» and «ходы записывают в блокнот» name the game only in passing.
            allowed |= {*_PLAY, "ограничен"}
        if not self.has(*_PIECES, *_PLAYERS, *_PLAY):
            allowed |= _OFF_TOPIC
        return all(self._may_be_scenery(at, allowed) for at in range(len(self.sentence)))

    def _may_be_scenery(self, at: int, allowed: set[str]) -> bool:
        token = self.sentence[at]
        if token.has("N", "ORD"):
            # «45 минут», «в 11 классе»
            after = [each for each in self.sentence[at + 1 : at + 4] if not each.has("N", "-", "минус", "/", "INITIAL")]
            return mentions(after[:1], "мера_времени")
        return not token.has("HAZARD", "GUESSED", *MOVE_WORDS) and (token.is_stranger or token.has(*allowed))

    @property
    def is_everyday(self) -> bool:
        """It speaks of prizes, lessons or clocks."""
        return self.has("быт", "мера_времени")

    @property
    def strange_words(self) -> list[Token]:
        return [token for token in self.sentence if not token.kinds and token.text.isalpha()]

    @property
    def subjects(self) -> set[int | str | None]:
        return {token.value for token in self.sentence if token.has("SUBJECT")}

    @property
    def is_marked(self) -> bool:
        return self.has(*_MARKS) or not all(map(is_unmarked, self.strange_words))

    @property
    def has_limit(self) -> bool:
        """«не ограничено» is none."""
        pairs = pairwise((*self.sentence, self.sentence[0]))
        return any(word.has(*_LIMITS) and not after.has("ограничен") for word, after in pairs)

    @property
    def has_action(self) -> bool:
        """An unknown verb says that something is done, other than by the clock or as a reward."""
        rewards = self.has("быт") and mentions(self.sentence[:2], "выиграть", "проиграть")
        if (rewards or self.has("мера_времени")) and not self.has(*_PIECES, "ход", "NAME"):
            return False
        return any(map(_is_present_verb, self.strange_words))

    @property
    def may_change_answer(self) -> bool:
        """«Ответ — их среднее», «Сначала большее»"""
        points_back = self.has("ответ") or any(token.word in ("их", "них") for token in self.sentence)
        picks = self.has("найденный", "больше", "меньше", "самый", "количество", "граница", "NAME")
        # Where to write the answer, «в таблицу на обороте», is no matter.
        first, *rest = self.sentence
        before_place = [first, *takewhile(lambda token: not token.has("в", "на", "по"), rest)]
        return picks or (points_back and any(token in self.strange_words for token in before_place))

    @property
    def may_limit_moves(self) -> bool:
        """«Больше нельзя», «Действия можно совмещать»: a rule need not name what it is about."""
        if (self.has("простой") and self.has("число")) or (self.has("играть") and self.names_a_stranger):
            return True
        if self.is_everyday:
            return self.has("соперник") and self.has("получить", "быть")
        rival_decides = self.has("соперник") and any(map(_is_present_verb, self.sentence))
        return rival_decides or self.has("нельзя", "мочь", "должен", "только") or self.has_marked_action

    @property
    def names_a_stranger(self) -> bool:
        return any(token.text.istitle() and may_be(token.word, "Name") for token in self.strange_words)

    @property
    def has_marked_action(self) -> bool:
        return self.has("действие") and (self.is_marked or bool(self.strange_words))

    @property
    def handles_pieces(self) -> bool:
        return any(token.has(*_HANDLING) and _is_present_verb(token) for token in self.sentence)


def _is_present_verb(token: Token) -> bool:
    return may_be(token.word, "INFN") or (may_be(token.word, "VERB") and not may_be(token.word, "past"))


def is_site_note(sentence: Sentence) -> bool:
    """«Верно решили 412 учащихся»: its numbers count what the game does not have."""
    for token, after in pairwise((*sentence, sentence[0])):
        if token.has("N"):
            if not (after.has("процент", "мера_времени") or (after.is_stranger and may_be(after.word, "anim"))):
                return False
        elif token.has("HAZARD", "GUESSED") or not (token.is_stranger or token.has(*_NOTE_WORDS)):
            return False
    return mentions(sentence, "N") or (len(sentence) == 1 and sentence[0].has("правильный", "неудачный"))


def split_scenery(sentence: Sentence) -> tuple[Sentence, Sentence]:
    """The clauses of a sentence that may speak of the game, and those that have none of its words."""
    kept: list[Token] = []
    scenery: list[Token] = []
    edges = [at for at, token in enumerate(sentence) if token.has(",")]
    for start, end in pairwise([0, *edges, len(sentence)]):
        clause = sentence[start:end]
        is_plain = all(token.has(*_CLAUSE_WORDS) or (token.is_stranger and is_unmarked(token)) for token in clause)
        names_one = any(token.text.istitle() and may_be(token.word, "Name") for token in clause)
        is_scenery = is_plain and not names_one and not mentions(clause, "HAZARD", "GUESSED")
        (scenery if is_scenery and any(token.is_stranger for token in clause) else kept).extend(clause)
    return tuple(kept), tuple(scenery)
