"""The likeliest sense of a question that no frame fits, from its key words alone. It never makes an answer exact."""

from itertools import pairwise

from msgspec import Struct, field

from heapbase.language.reading.facts.questions import Ask, Depth, WinClaim
from heapbase.language.reading.facts.rules import Fact, StartFact
from heapbase.language.reading.grammar import parse
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.vocabulary import concepts

# A reading that leaves one of these out may have lost a claim.
CLAIM_WORDS = concepts("выиграть выигрышный проиграть проигрышный стратегия хватать неудачный не нет NAME ORD")
_WINS, _LOSES = ("выиграть", "выигрышный", "стратегия", "хватать"), ("проиграть", "проигрышный")
_MISTAKES = ("неудачный", "ошибка", "ошибиться")
_EDGES = (",", ";", ":", "(", ")", "ITEM", "причем", "а")
_LONGEST_ASK = 12


def rough_question(sentence: Sentence) -> tuple[Fact, ...]:
    """What is asked, and who wins by which move."""
    clauses = _clauses(tuple(token for token in sentence if not token.is_stranger))
    asked = [fact for clause in clauses for fact in _asked_in(clause)]
    if clauses and not any(isinstance(fact, Ask) for fact in asked):
        # «Наименьшее S, при котором ...»
        first = tuple(token for token in clauses[0] if not token.has("ITEM"))
        asked += _asked_in((sentence[0].as_kind("найти"), *first))
    return (*asked, *_claim(clauses))


def _clauses(sentence: Sentence) -> list[Sentence]:
    edges, in_position = [0], False
    for at, (token, after) in enumerate(pairwise(sentence)):
        # The commas of a position, as in (5, S), part nothing.
        if in_position or (token.has("(") and after.has("N", "VAR")):
            in_position = not token.has(")")
        elif token.has(*_EDGES) or (token.has("и") and after.has("SUBJECT", "у", "он", "не", "нет")):
            edges.append(at)
    return [sentence[start:end] for start, end in pairwise([*edges, len(sentence)]) if start < end]


def _asked_in(clause: Sentence) -> tuple[Fact, ...]:
    """The longest opening of the clause that says what to find, or where play starts."""
    for size in range(min(len(clause), _LONGEST_ASK), 1, -1):
        for facts in parse("question", clause[:size], lenient=True).readings[:1]:
            if facts and all(isinstance(fact, Ask | StartFact) for fact in facts):
                return facts
    return ()


class _Said(Struct):
    """The `moves` by which a player is said to win, or not to."""

    player: int
    wins: bool
    moves: list[int] = field(default_factory=list)


def _claim(clauses: list[Sentence]) -> tuple[WinClaim, ...]:
    said = _said_in(clauses)
    wins, denials = [each for each in said if each.wins], [each for each in said if not each.wins]
    if not wins:
        return tuple(WinClaim(each.player, False, _exactly(max(each.moves, default=None))) for each in denials[:1])
    winner = wins[-1].player
    moves = [move for each in wins if each.player == winner for move in each.moves]
    # «Петя не может выиграть первым ходом, а Ваня может»; «... но у него есть выигрышная стратегия»
    implied = [move + 1 if each.player == winner else move for each in denials for move in each.moves]
    depth = _exactly(max(moves or implied, default=None))
    if any(mentions(clause, *_MISTAKES) for clause in clauses) and (winner, max(moves, default=1)) in ((2, 1), (1, 2)):
        return (WinClaim(winner, depth=depth, after="mistake"),)
    return (WinClaim(winner, depth=depth, forced=True),)


def _exactly(moves: int | None) -> Depth | None:
    return None if moves is None else Depth(moves, moves)


def _said_in(clauses: list[Sentence]) -> list[_Said]:
    """A clause with no player goes on about the last one, and one with no verb about the last claim."""
    said: list[_Said] = []
    player = 1
    for clause in clauses:
        named, moves = _subject(clause), _moves_in(clause)
        player = named or player
        denied = any(word.has("не", "нет") and not after.has("больше", "позже") for word, after in pairwise(clause))
        relative = mentions(clause, "позволять", "который") and said and not named
        if mentions(clause, *_LOSES) and not denied:
            said.append(_Said(3 - player, True, moves))
        elif relative or (moves and said and not denied and not mentions(clause, *_WINS)):
            said[-1].moves += moves
        elif mentions(clause, *_WINS) or (said and (moves or (named and mentions(clause, "мочь")))):
            said.append(_Said(player, not denied, moves))
    return said


def _subject(clause: Sentence) -> int | None:
    """A name after «ход» or «игра» is the rival's, and so is one in «как бы ни ходил Ваня»."""
    if mentions(clause, "как", "какой") and not mentions(clause, *_WINS, *_LOSES):
        return None
    for at, token in enumerate(clause):
        is_rival = token.has("OBLIQUE") and mentions(clause[:at][-1:], "ход", "игра", "действие", "ответ", "от")
        if token.has("NAME") and not is_rival and isinstance(token.value, int):
            return token.value
    return None


def _moves_in(clause: Sentence) -> list[int]:
    """The numbers of the winner's moves: not those of «после первого хода» or «первый игрок»."""
    moves = []
    for at, token in enumerate(clause):
        counts = token.has("N") and mentions(clause[at + 1 : at + 3], "ход")
        if token.has("сразу"):
            moves.append(1)
        elif (token.has("ORD") or counts) and isinstance(token.value, int) and not _is_anothers(clause, at):
            moves.append(token.value)
    return moves


def _is_anothers(clause: Sentence, at: int) -> bool:
    before, after = clause[max(0, at - 2) : at], clause[at + 1 : at + 2]
    return mentions(before, "после", "любой", "каждый", *_MISTAKES) or mentions(after, "игрок", "куча")
