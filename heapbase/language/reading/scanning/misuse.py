"""Words that a frame has used or passed over, but whose form or company shows that they have another role."""

from collections.abc import Callable

from heapbase.language.reading.facts.picks import ALL, COUNT
from heapbase.language.reading.facts.questions import Ask, WinClaim
from heapbase.language.reading.facts.rules import EndFact, Fact, FirstMover, MoveCount, StatedMove, StatedWinner
from heapbase.language.reading.text.lexicon import is_only, may_be
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

Facts = tuple[Fact, ...]
_CHOICE = ("или", "ITEM", "мочь", "выбрать", "если", "когда", "иначе", "NAME")
_RECEIVERS = ("кому", "которому", "которой", "ему", "ей", "игроку")


def is_misused(sentence: Sentence, at: int, facts: Facts) -> bool:
    return any(check(sentence, at, facts) for check in _CHECKS)


def _says(facts: Facts, *kinds: type[Fact]) -> bool:
    return any(isinstance(fact, kinds) for fact in facts)


def _is_no_move(sentence: Sentence, at: int, facts: Facts) -> bool:
    """«добавить камень, удвоив кучу» is one move, and «добавили 5 камней» is none."""
    token = sentence[at]
    moves = [fact for fact in facts if isinstance(fact, StatedMove)]
    if not moves or not token.has(*MOVE_WORDS):
        return False
    if not is_only(token.word, "GRND"):
        return is_only(token.word, "VERB", "past", "perf")
    if any(move.kind == "compound" for move in moves):
        return not mentions(sentence[at + 1 : at + 2], "после", "затем", "вдобавок")
    return any(other.has(*MOVE_WORDS) and not is_only(other.word, "GRND") for other in sentence)


def _is_no_choice(sentence: Sentence, at: int, facts: Facts) -> bool:
    """«..., причём один камень убирается», «добавляет в одну кучу, а другую удваивает»: both are done."""
    token = sentence[at]
    moves = [fact for fact in facts if isinstance(fact, StatedMove)]
    if len(moves) < 2 or any(move.rounding or move.kind in ("compound", "assign") for move in moves):
        return False
    if not token.has(*MOVE_WORDS) or not (is_only(token.word, "VERB") or token.word in ("плюс", "минус")):
        return False
    earlier = [place for place in range(at) if sentence[place].has(*MOVE_WORDS)]
    if not earlier:
        return not mentions(sentence, *_CHOICE, "действие", ";", ":")
    gap = sentence[earlier[-1] : at]
    last_choice = max((place for place, each in enumerate(gap) if each.has(*_CHOICE)), default=0)
    changes_mood = not last_choice and may_be(gap[0].word, "INFN")
    return changes_mood or mentions(gap[last_choice:], "причем", "а")


def _counts_steps(sentence: Sentence, at: int, facts: Facts) -> bool:
    """«Ход состоит из двух действий: ...» lists no moves to choose from."""
    counted = sentence[at].has("N") and any(
        token.word.startswith(("действи", "шаг", "операци")) for token in sentence[at + 1 : at + 2]
    )
    if not counted or not _says(facts, MoveCount) or mentions(sentence, "или", "мочь", "выбрать", "есть"):
        return False
    return not mentions(sentence[:at], "любой") and [token.value for token in sentence[:at][-2:-1]] != [1]


def _names_another_player(sentence: Sentence, at: int, facts: Facts) -> bool:
    token = sentence[at]
    if token.has("выиграть", "проиграть") and is_only(token.word, "VERB", "plur"):
        return _says(facts, StatedWinner, WinClaim)  # «его побеждают»
    if not at or (may_be(token.word, "nomn") and not token.has("OBLIQUE")):
        return False
    previous = sentence[at - 1]
    if token.has("OBLIQUE") and not token.has("SUBJECT") and previous.has("игрок"):
        return _says(facts, FirstMover, StatedWinner)  # «брат Пети»
    beats = previous.has("выиграть", "проиграть") and may_be(previous.word, "VERB")
    return beats and token.has("игрок", "тот", "соперник", "он") and _says(facts, EndFact)  # «проигрывает тому, кто»


def _hands_over(sentence: Sentence, at: int, facts: Facts) -> bool:
    """«тот, кому досталась куча из 40 камней» is not the one who made it."""
    token, following = sentence[at], sentence[at + 1 : at + 3]
    if not any(isinstance(fact, StatedWinner) and (fact.reaching or fact.when) for fact in facts):
        return False
    if token.word in _RECEIVERS:
        verbs = [each for each in following if each.word.startswith(("доста", "оста", "переда"))]
        return bool(verbs) and not mentions(sentence[at:], "последний")
    return (token.has("перед") and mentions(following, "игрок", "он", "который", "кто")) or (
        token.has("к") and mentions(following, "ход")
    )


def _asks_for_count(sentence: Sentence, at: int, facts: Facts) -> bool:
    """«подсчитайте их» and «число найденных значений» ask for no list."""
    token, following = sentence[at], sentence[at + 1 : at + 3]
    counts = token.word == "число" and any(each.word == "значений" for each in following)
    picks = {pick for fact in facts if isinstance(fact, Ask) for pick in fact.picks}
    return (counts and COUNT[0] not in picks) or (token.has("сосчитать") and picks <= {*ALL})


def _denies_any_chance(sentence: Sentence, at: int, facts: Facts) -> bool:
    """«вообще не может» and «в принципе может» are about any play, not about the best."""
    return sentence[at].has("вообще") and mentions(sentence[at + 1 : at + 2], "не", "мочь") and _says(facts, WinClaim)


_CHECKS: tuple[Callable[[Sentence, int, Facts], bool], ...] = (
    _is_no_move,
    _is_no_choice,
    _counts_steps,
    _names_another_player,
    _hands_over,
    _asks_for_count,
    _denies_any_chance,
)
