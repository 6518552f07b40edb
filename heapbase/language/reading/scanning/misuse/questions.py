"""Wordings of questions that fit a frame and mean something else."""

from itertools import pairwise

from heapbase.language.reading.facts.picks import ALL, COUNT
from heapbase.language.reading.facts.questions import Ask, Blunder, Depth, WinClaim
from heapbase.language.reading.scanning.misuse.checks import WordInUse, begins, watches
from heapbase.language.reading.text.lexicon import is_only, may_be
from heapbase.language.reading.text.sentences import mentions


@watches("число", "сосчитать")
def _asks_for_count(word: WordInUse) -> bool:
    """«подсчитайте их», «число подходящих значений» and «число S, при которых» ask for no list."""
    picks = {pick for ask in word.said(Ask) for pick in ask.picks}
    if word.token.has("сосчитать"):
        return picks <= {*ALL}
    if word.text != "число" or COUNT[0] in picks or word.precedes("камень", within=3):
        return False
    of_many = word.precedes("VAR", within=2) and (begins(word.after(5), "которых") or word.follows("сумма"))
    modified = any(may_be(token.word, "ADJF", "plur", "gent") for token in word.after(1))
    return begins(word.after(3), "значений") or (bool(picks) and (of_many or modified))


@watches("из")
def _picks_twice(word: WordInUse) -> bool:
    """«наибольшее из двух наименьших»"""
    extremes = ("минимальный", "максимальный")
    return word.follows(*extremes) and word.precedes("N") and mentions(word.after(2), *extremes)


@watches("количество")
def _asks_for_final_heap(word: WordInUse) -> bool:
    """«Какое количество камней могло оказаться в куче?»"""
    of_start = any(ask.of in ("stones", "sum") and not ask.after_move for ask in word.said(Ask))
    rest = word.after(6)
    is_later = begins(rest, "оказа", "стать", "остать", "получить", "в итоге") or word.follows("конец")
    return of_start and is_later and not word.sentence_has("начало")


@watches("условие")
def _needs_only_one(word: WordInUse) -> bool:
    """«выполняется хотя бы одно из условий»"""
    return word.follows("1", "любой", "хотя_бы", within=3) and word.precedes(":", "ITEM") and bool(word.said(WinClaim))


@watches("вообще", "гарантированно")
def _is_about_any_chance(word: WordInUse) -> bool:
    """«вообще не может», «есть шанс» and «не обязательно первым ходом» are not about the best play."""
    claims = word.said(WinClaim)
    if not claims or word.said(Blunder) or any(claim.after or claim.loses for claim in claims):
        return False
    if word.token.has("вообще"):
        return word.token.has("мочь") or word.precedes("не", "мочь")
    return word.text == "обязательно" and word.follows("не")


@watches("делать")
def _tells_who_starts(word: WordInUse) -> bool:
    """«Петя, делающий первый ход, выигрывает» does not say how soon."""
    if not word.said(WinClaim) or word.sentence_has("какой"):
        return False
    starts = word.text == "делает" and word.follows("ход") and word.follows("ORD", within=2)
    return (starts and word.precedes("он", "SUBJECT")) or (word.text.startswith("делающ") and word.precedes("ORD"))


@watches("после")
def _follows_the_second_player(word: WordInUse) -> bool:
    """«после любого хода Вани Петя сразу выигрывает» is no win by Petya's first move."""
    at_once = any(claim.wins and (claim.player, claim.depth) == (1, Depth(1, 1)) for claim in word.said(WinClaim))
    return at_once and any(token.has("OBLIQUE") and token.value == 2 for token in word.after(4))


@watches("игра")
def _counts_both_players(word: WordInUse) -> bool:
    """«на третьем ходу в партии» and «игра завершится за три хода» may count the moves of both."""
    if not any(claim.depth and (claim.depth.high or 0) > 1 for claim in word.said(WinClaim)):
        return False
    in_game = word.follows("в") and word.follows("ход", within=2) and word.follows("ORD", within=3)
    return in_game or (word.precedes("завершаться") and word.precedes("N", within=6) and not word.sentence_has("свой"))


@watches("он")
def _is_the_winner_himself(word: WordInUse) -> bool:
    """«Петя выигрывает, как бы он ни ходил»"""
    named = {token.value for token in word.before() if token.has("NAME")}
    wins = word.follows("выиграть", within=8) and not word.follows("не", "проиграть", within=10)
    return wins and len(named) == 1 and word.follows("бы", within=2) and word.precedes("ни")


@watches("свой", "любой")
def _is_the_winners_own_move(word: WordInUse) -> bool:
    """«Петя выигрывает при любом своём ходе», «... при любом первом ходе», «Ваня выиграл после своей ошибки»"""
    claims = word.said(WinClaim)
    if not claims or not all(claim.wins and not claim.loses for claim in claims):
        return False
    if word.token.has("свой"):
        return word.follows("любой", "каждый", "после")
    is_unnamed = word.precedes("1й") and not word.precedes("OBLIQUE", "соперник", within=3)
    return is_unnamed and word.follows("при", "после") and all(claim.player == 1 for claim in claims)


@watches("выиграть", "стратегия")
def _shares_a_denial(word: WordInUse) -> bool:
    """«не может выиграть первым ходом, а также выиграть вторым» denies both."""
    if not (word.text == "стратегии" or is_only(word.text, "INFN")) or not word.follows("и", "также", ";", "ITEM"):
        return False
    modals = [at for at, token in enumerate(word.before()) if token.has("мочь", "нет", "есть")]
    is_denied = bool(modals) and mentions(word.before()[max(0, modals[-1] - 1) : modals[-1] + 1], "не", "нет")
    has_own_verb = mentions(word.after(), "мочь", "нет", "есть")
    return is_denied and not has_own_verb and any(claim.wins for claim in word.said(WinClaim)[1:])


@watches("различный")
def _counts_winning_moves(word: WordInUse) -> bool:
    """«выиграть двумя различными ходами» is no win by the second move."""
    return word.follows("N") and word.precedes("ход") and not any(claim.ways for claim in word.said(WinClaim))


@watches("четный", "нечетный")
def _filters_one_pick(word: WordInUse) -> bool:
    """«наименьшее чётное и наибольшее значения»"""
    pairs = pairwise(word.after())
    return bool(word.said(Ask)) and any(one.has("и") and two.has("минимальный", "максимальный") for one, two in pairs)
