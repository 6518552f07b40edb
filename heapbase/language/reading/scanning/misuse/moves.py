"""Wordings of moves that fit a frame and mean something else."""

from itertools import dropwhile

from heapbase.language.reading.facts.rules import MoveCount, Repeats, StatedMove, Uses
from heapbase.language.reading.scanning.misuse.checks import WordInUse, begins, watches
from heapbase.language.reading.text.lexicon import is_only, may_be
from heapbase.language.reading.text.sentences import mentions
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

_CHOICE = ("или", "ITEM", "мочь", "выбрать", "если", "когда", "иначе", "NAME")
_CHANGES_OF_HEAP = ("увеличить", "уменьшить", "делать", "заменить", "стереть", "изменить")


@watches(*MOVE_WORDS)
def _is_no_move(word: WordInUse) -> bool:
    """«добавить камень, удвоив кучу» is one move, «добавили 5» is none, «добавить удвоенное число» does not double."""
    moves = word.said(StatedMove)
    if not moves:
        return False
    if word.token.has("SCALE") and "енн" in word.text:
        return not word.sentence_has("заменить")
    if not is_only(word.text, "GRND"):
        return is_only(word.text, "VERB", "past", "perf")
    if any(move.kind == "compound" for move in moves):
        return not word.precedes("после", "затем", "вдобавок")
    return any(other.has(*MOVE_WORDS) and not is_only(other.word, "GRND") for other in word.sentence)


@watches(*MOVE_WORDS)
def _is_no_choice(word: WordInUse) -> bool:
    """«..., причём один камень убирается», «добавляет в одну кучу, а другую удваивает»: both are done."""
    moves = word.said(StatedMove)
    if len(moves) < 2 or any(move.rounding or move.kind in ("compound", "assign") for move in moves):
        return False
    if not is_only(word.text, "VERB") and word.text not in ("плюс", "минус"):
        return False
    earlier = [at for at, token in enumerate(word.before()) if token.has(*MOVE_WORDS)]
    if not earlier:
        return not word.sentence_has(*_CHOICE, "действие", ";", ":")
    gap = word.before()[earlier[-1] :]
    last_choice = max((at for at, token in enumerate(gap) if token.has(*_CHOICE)), default=0)
    is_sequel = not last_choice and (may_be(gap[0].word, "INFN") or word.follows("и"))
    return is_sequel or mentions(gap[last_choice:], "причем", "а")


@watches("если", "вместо_этого")
def _makes_exception(word: WordInUse) -> bool:
    """«убирает 1 камень, а если число чётно — половину» takes the first move away."""
    guarded = {move.guard is not None for move in word.said(StatedMove)}
    if word.token.has("вместо_этого"):
        return True in guarded and not word.sentence_has("мочь")
    return len(guarded) == 2 and word.follows("а") and not word.sentence_has("мочь", "или", "также", "ITEM")


@watches("N")
def _counts_steps(word: WordInUse) -> bool:
    """«Ход состоит из двух действий: ...» lists no moves to choose from."""
    if not begins(word.after(1), "действи", "шаг", "операци") or not word.said(MoveCount):
        return False
    return not word.sentence_has("или", "мочь", "выбрать", "есть") and not word.follows("любой", "1", within=3)


@watches("должен")
def _lists_duties(word: WordInUse) -> bool:
    """«За ход игрок должен: 1) добавить камень; 2) удвоить кучу»"""
    return word.precedes(":") and len(word.said(StatedMove)) > 1 and not word.sentence_has("или", "если", "выбрать")


@watches("первая_она")
def _is_a_heap(word: WordInUse) -> bool:
    """«вторая умножает число на 2» is a button, but «вторая удваивается» is a heap."""
    return any(token.has(*MOVE_WORDS) and token.word.endswith("ся") for token in word.after(1))


@watches("раз")
def _is_no_factor(word: WordInUse) -> bool:
    """«добавить камень один или два раза»: a factor has «в» before it."""
    if not any(move.ratio and not move.uses for move in word.said(StatedMove)) or not word.follows("N", "DECIMAL"):
        return False
    lead = next(dropwhile(lambda token: token.has("N", "DECIMAL", ",", "или", "ровно"), reversed(word.before())), None)
    return lead is not None and not lead.has("в", "за", "увеличить", "уменьшить", "куча")


@watches("больше", "меньше")
def _compares_amounts(word: WordInUse) -> bool:
    """«добавить 3 камня или вдвое больше» does not double the heap."""
    return bool(word.said(StatedMove)) and word.follows("раз", "TIMES") and not word.sentence_has(*_CHANGES_OF_HEAP)


@watches("PART", "процент")
def _is_shared_unit(word: WordInUse) -> bool:
    """«одну или две трети», «на 50 или 100%»"""
    match word.before(3):
        case first, joiner, second:
            return first.has("N") and joiner.has("или", ",") and second.has("N") and bool(word.said(StatedMove))
    return False


@watches("до")
def _names_a_target(word: WordInUse) -> bool:
    """«дополнить кучу до 10 камней» is no range of amounts."""
    verbs = tuple(token for token in word.before() if token.has(*MOVE_WORDS))
    is_range = mentions(word.before(4), "от", "на") or not any(move.amounts for move in word.said(StatedMove))
    ends_list = word.follows("или") and begins(verbs[-1:], "увелич", "уменьш")
    return word.precedes("N") and (ends_list or (not is_range and begins(verbs[-1:], "дополн", "пополн")))


@watches("из")
def _takes_from_elsewhere(word: WordInUse) -> bool:
    """«вычесть число из 100», «взять 2 камня из запаса»"""
    verbs = [token for token in word.before() if token.has(*MOVE_WORDS)]
    if not verbs or not verbs[-1].has("убрать") or not word.said(StatedMove):
        return False
    if word.precedes("запас"):
        return not mentions(word.after(6), "добавить") or mentions(word.after(2), "или")
    return word.follows("число", "он") and word.precedes("N") and not word.precedes("куча", "число", within=2)


@watches("куча", "он")
def _means_all_heaps(word: WordInUse) -> bool:
    """«удвоить кучи», «добавить в кучи по камню» are no choice of one heap."""
    moves = word.said(StatedMove)
    if not moves and not any(uses.offered for uses in word.said(Uses)):
        return False
    if mentions(word.before(), "если", "когда") or any(move.place in ("all", "both") for move in moves):
        return False
    if word.text == "кучи":
        is_object = word.follows("SCALE", "увеличить", "уменьшить") and not is_only(word.before()[-1].word, "NOUN")
        return is_object or (word.follows("в") and word.follows("добавить", within=2))
    return word.text in ("кучах", "них") and word.follows("в")


@watches("пусто")
def _means_any_earlier_move(word: WordInUse) -> bool:
    """«ход, который соперник уже делал» is not only his latest."""
    return word.text == "уже" and any(not repeats.allowed for repeats in word.said(Repeats))


@watches("свой")
def _keeps_for_himself(word: WordInUse) -> bool:
    """«оставить себе треть»"""
    return word.text == "себе" and word.follows("оставить")
