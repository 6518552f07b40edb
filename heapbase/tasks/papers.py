"""The game tasks of a whole exam paper, without its other tasks, answer lines and solutions.

A passage that follows a game stays with it unless there is a sign that it is something else: a sentence too many
makes the reader doubt, but a lost one would go unnoticed.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from heapbase.tasks.formats.signs import PICTURE
from heapbase.tasks.passages import GAME_NUMBERS, LATER_NUMBERS, MARKS, Opening, Passage, passages_of
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT, GameTopic, describes_game, topics
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message

MAX_GAMES = 1_000

_MOST_AMENDMENTS = 20
_SAME_OPENING = 300
_REQUESTS_OF_A_WHOLE_TASK = 3
_MOST_SENTENCES_THAT_ASK = 10


@dataclass(frozen=True)
class PaperContents:
    """The text of each game, and whether there were other tasks around them.

    `lookalikes` are those of the games that neither ask about winning nor have an exam's rules: they may be a lesson's
    theory, or another task told as a game.
    """

    games: list[str]
    lookalikes: set[str]
    has_other_tasks: bool


def paper_contents(text: str) -> PaperContents:
    paper = _Paper()
    for passage in passages_of(text):
        paper.take(passage)
    games = _without_reprints(paper.games)
    amendments = list(dict.fromkeys(paper.amendments))[:_MOST_AMENDMENTS]
    texts = {
        game: "\n".join([text, *(line for line in amendments if line not in text)])
        for game in games
        if describes_game(text := _statement(game.passages))
    }
    lookalikes = {text for game, text in texts.items() if not game.is_surely_game}
    has_others = any(other.is_other_task and other.is_long for other in paper.others)
    return PaperContents(list(texts.values()), lookalikes, has_others)


class _GameText:
    """The passages of one game. It is `open` until something else comes, such as one of its `solutions`."""

    def __init__(self, *passages: Passage) -> None:
        self.passages: list[Passage] = []
        self.numbers: set[int] = set()
        self.questions = self.asking_passages = self.solutions = 0
        self.opening_rules = passages[-1].rules[:_SAME_OPENING]
        for passage in passages:
            self.add(passage)

    def add(self, passage: Passage) -> None:
        self.passages.append(passage)
        self.open = True
        if passage.questions:
            self.questions += passage.questions
            self.asking_passages += 1
        if passage.number and passage.number in GAME_NUMBERS:
            self.numbers.add(passage.number)

    @property
    def last_number(self) -> int:
        return max(self.numbers, default=0)

    @property
    def whole(self) -> Passage:
        return Passage(Opening.TEXT, [line for passage in self.passages for line in passage.lines])

    @property
    def is_surely_game(self) -> bool:
        if any(passage.has_intro and passage.tells_end for passage in self.passages):
            return True
        return bool(self.questions) and any(passage.tells_of_winning for passage in self.passages)

    def awaits(self, passage: Passage) -> bool:
        """Whether the passage is one of this game's further questions, whatever came between."""
        if passage.number in (20, 21):
            is_due = passage.number > self.last_number or (passage.refers_back and passage.number not in self.numbers)
            return is_due and passage.questions > 0 and len(topics(passage.text)) >= 2
        is_first = passage.number == 19 and not passage.cites_nineteen
        if is_first or passage.opening is Opening.SOLUTION or self.asking_passages >= 3:
            return False
        if passage.opens_game:
            # Some sites print the rules anew above each question, and number the three as they please.
            repeated = passage.rules[:_SAME_OPENING] == self.opening_rules
            is_reprint = bool(passage.label) and passage.label == self.passages[0].label
            is_whole_task = len(passage.requests) >= _REQUESTS_OF_A_WHOLE_TASK
            return repeated and self.last_number < 21 and not is_reprint and not is_whole_task
        if passage.refers_back:
            return True
        may_be_solution = self.solutions and not passage.label and not passage.begins_by_asking
        if may_be_solution or not passage.questions or not describes_game(passage.text):
            return False
        return len(self.whole.requests) < _REQUESTS_OF_A_WHOLE_TASK

    def ends_at(self, passage: Passage) -> bool:
        if PAGES_LEFT_OUT in passage.lines:
            return True
        # Until something is asked, numbers belong to the rules: a list of moves, or a sentence's wrapped end.
        if not self.questions:
            return passage.number in LATER_NUMBERS and passage.is_other_task and passage.has_words_of_other_tasks
        repeats_number = passage.number in GAME_NUMBERS and self.last_number == 21 and self.questions >= 3
        return passage.begins_solution or passage.is_other_task or repeats_number


class _Paper:
    """Sorts passages, in their order, into `games` and `others`. `amendments` are lines that bear on every game."""

    def __init__(self) -> None:
        self.games: list[_GameText] = []
        self.others: list[Passage] = []
        self.amendments: list[str] = []
        self._by_rules: dict[str, list[_GameText]] = defaultdict(list)
        self._current: _GameText | None = None
        self._just_passed: Passage | None = None

    def take(self, passage: Passage) -> None:
        before, self._just_passed = self._just_passed, None
        # Later, such words are a solution's.
        if not passage.has_intro and not any(game.questions for game in self.games[:2]):
            self.amendments += passage.general_rules
        game = self._current = self._with_same_rules(passage) or self._current
        if game and game.awaits(passage):
            game.add(passage)
        elif self._begins_game(passage):
            has_lead = before and not passage.label and _leads_in(before)
            self._current = _GameText(before, passage) if before and has_lead else _GameText(passage)
            self.games.append(self._current)
            if len(self.games) > MAX_GAMES:
                raise LimitError(Message("documents.too_many_games", limit=MAX_GAMES))
            self._by_rules[passage.rules].append(self._current)
        elif game and game.open and not game.ends_at(passage):
            game.add(passage)
        else:
            self.others.append(passage)
            self.amendments += passage.errata
            self._just_passed = passage
            if game:
                if game.open and passage.begins_solution:
                    game.solutions += 1
                game.open = False

    def _with_same_rules(self, passage: Passage) -> _GameText | None:
        """A collection may give every game's 19 first, then every 20 with its rules again."""
        if passage.number not in (20, 21) or not passage.opens_game:
            return None
        earlier = [game for game in self._by_rules[passage.rules] if game.last_number == passage.number - 1]
        return earlier[0] if earlier and self._current not in earlier else None

    def _begins_game(self, passage: Passage) -> bool:
        last = self._current
        if last and last.open and not last.questions:
            is_headed = passage.number == 19 or last.passages[-1].opening is Opening.HEADING
            return passage.has_intro and (is_headed or last.is_surely_game)
        # Notes may give the rules in shorthand.
        is_expected = last is None or (passage.number == 19 and passage.questions and passage.opening is Opening.LABEL)
        has_rules = describes_game(passage.text) and GameTopic.HEAP in topics(passage.text)
        return passage.opens_game or bool(is_expected and has_rules)


def _without_reprints(games: list[_GameText]) -> list[_GameText]:
    """A part with solutions may print each task again, or only its first questions."""
    wordings = {game: (game.whole.rules, *game.whole.requests) for game in games}
    fewest_solutions: dict[tuple[str, ...], int] = {}
    for game in sorted(games, key=lambda game: game.solutions):
        for length in range(1, min(len(wordings[game]), _MOST_SENTENCES_THAT_ASK) + 1):
            fewest_solutions.setdefault(wordings[game][:length], game.solutions)
    return [game for game in games if game.solutions == fewest_solutions[wordings[game][:_MOST_SENTENCES_THAT_ASK]]]


def _leads_in(passage: Passage) -> bool:
    """A sentence about the game may come before «играют в игру»."""
    if passage.opening is Opening.SOLUTION or passage.questions or passage.has_words_of_other_tasks:
        return False
    return passage.number in GAME_NUMBERS or bool(
        topics(passage.text) & {GameTopic.HEAP, GameTopic.MOVE, GameTopic.WIN}
    )


def _statement(passages: list[Passage]) -> str:
    """A game's text with plain labels. A picture before the task or after a question is an illustration."""
    parts = []
    for passage, label in zip(passages, _labels(passages), strict=True):
        text = _without_ending(passage.text) if passage.questions else passage.text
        if passage is passages[0] or passage.opening in (Opening.ANSWER, Opening.KEY):
            text = re.sub(rf"\A{MARKS}*(?:\n|\Z)", "", text)
        # A bare number may be the page's, which the reader knows by its line.
        parts.append((f"{label}\n{text}" if label.isdecimal() else f"{label} {text}").strip())
    return _without_ending("\n".join(filter(None, parts)).replace(PAGES_LEFT_OUT, ""))


def _without_ending(question: str) -> str:
    """Without the pictures and the rows of bare numbers that follow its last sentence."""
    end = max(question.rfind("."), question.rfind("?")) + 1
    is_empty = re.fullmatch(rf"(?:{re.escape(PICTURE)}| )*+(?:\n(?:{MARKS}|[\d/)])*+)?", question[end:])
    return question[:end] if end and is_empty else question


def _are_the_three_questions(asking: list[Passage]) -> bool:
    """Their order then names them: a collection has numbers of its own, and a copy may put each after its task."""
    if len(asking) != len(GAME_NUMBERS):
        return False
    first, *others = asking
    follow_first = all(each.cites_nineteen or (each.opens_game and each.rules == first.rules) for each in others)
    printed = [each.number if each.number in GAME_NUMBERS else None for each in asking]
    is_out_of_order = any(number and number > due for number, due in zip(printed, GAME_NUMBERS, strict=True))
    return follow_first and not is_out_of_order and len(first.requests) < _REQUESTS_OF_A_WHOLE_TASK


def _labels(passages: list[Passage]) -> list[str]:
    """What the reader is to see before each passage. The number of a whole task is left out: it labels no question."""
    asking = [passage for passage in passages if passage.questions]
    if _are_the_three_questions(asking):
        numbers = iter(GAME_NUMBERS)
        return [f"Задание {next(numbers)}." if passage.questions else "" for passage in passages]
    last_nineteen = max((at for at, passage in enumerate(passages) if passage.number == 19), default=0)
    labels = []
    for at, passage in enumerate(passages):
        heads_task = at < last_nineteen and not passage.questions
        # Centred beside its task, the number falls among the rules.
        among_rules = at > 0 and passage.tells_end and not passage.has_intro
        if passage.labels_several or (passage.number == 19 and (heads_task or among_rules)):
            labels.append("")
        elif passage.number in GAME_NUMBERS:
            labels.append(f"Задание {passage.number}.")
        else:
            labels.append("" if at == 0 or passage.opens_game or passage.refers_back else passage.label.rstrip())
    return labels
