"""Put the facts of one task together into its model, taking each fork in one given way."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.assembly.examples import check_examples
from heapbase.language.reading.assembly.game import ReadGame, build_game
from heapbase.language.reading.assembly.labels import exam_names, is_old_form, old_names
from heapbase.language.reading.assembly.questions import build_question, spelt_in_full
from heapbase.language.reading.assembly.starts import ReadStarts, build_starts
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.findings import Findings, Fork, PlacedFacts, blaming, of_kind
from heapbase.language.reading.facts.picks import ALL, ANY, MIN, WINNER
from heapbase.language.reading.facts.questions import Ask, SameQuestion
from heapbase.language.reading.facts.rules import (
    ExampleStep,
    Fact,
    FoulCounts,
    MistakeMeaning,
    Playthings,
    QuestionFact,
    StartFact,
    StatedMove,
    part_of,
)
from heapbase.language.reading.scanning.layout import QuestionText, may_be_rule, split_questions
from heapbase.language.reading.scanning.nuances import is_timing_fork, tests_before
from heapbase.language.reading.scanning.proposing import ReadSentence, placed_facts
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase.language.reading.text.sentences import span_of
from heapbase.results import TaskPart
from heapbase_builder import limits
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import Loses
from heapbase_builder.rules.model import PickKind, QuestionPart, StartSet, TaskModel, WinnerChoice
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.rules.written import spec_of

_MOST_OMISSIONS = 12
Parts = tuple[QuestionPart, ...]
_WHO_WINS: dict[str, Parts] = {"winner": (QuestionPart(picks=WINNER),)}


class Assembly(Struct, frozen=True):
    """One reading of a whole task, with what came up in its `rules` and in each question, read or not."""

    model: TaskModel
    rules: Findings
    questions: dict[str, Findings]


def assemble(scanned: ScannedTask, taken: Mapping[Fork, int]) -> Assembly:
    """Raises UnclearError if no game can be made out."""
    texts = split_questions(scanned.chunks)
    if len(texts) > limits.QUESTIONS:
        raise UnclearError(Message("reading.too_many_questions", limit=limits.QUESTIONS))
    facts, findings = rule_facts(scanned, taken)
    surely_asked = placed_facts([reading for text in texts for reading in text.readings if reading.is_sure])
    facts, game, base = _best_game(facts, surely_asked, findings)
    if not texts and base.unsaid:
        raise UnclearError(Message("reading.nothing_to_solve"))
    assembly = with_questions(scanned, facts, game, None if base.unsaid else base.start, findings)
    if not texts:
        _compiled(assembly.model)
    return assembly


def rule_facts(scanned: ScannedTask, taken: Mapping[Fork, int]) -> tuple[PlacedFacts, Findings]:
    findings = Findings(taken, notices=list(scanned.findings.notices), doubtful=scanned.findings.doubtful)
    return _chosen_facts(scanned.rules, findings), findings


def with_questions(
    scanned: ScannedTask, facts: PlacedFacts, game: ReadGame, start: StartSet | None, findings: Findings
) -> Assembly:
    """The task of a game that was made from these `facts` and `findings`."""
    texts = split_questions(scanned.chunks)[: limits.QUESTIONS]
    asked = [placed_facts(text.readings) for text in texts]
    common = facts + [each for own in asked for each in of_kind(own, MistakeMeaning)]
    # Where the rules give no start, that of the first question to give one holds for the later ones.
    inherited: PlacedFacts = []
    earlier: PlacedFacts = []
    old_form = is_old_form(scanned, texts)
    built: list[Parts] = []
    found = [Findings(findings.taken, TaskPart.QUESTION) for _ in texts]
    for text, own, own_findings in zip(texts, asked, found, strict=True):
        own_start: PlacedFacts = list(of_kind(own, StartFact))
        known = common + ([] if own_start or of_kind(facts, StartFact) else inherited)
        parts = _question(text, earlier, known, game, own_findings)
        if not of_kind(own, SameQuestion) or of_kind(own, Ask):
            earlier = [] if own_findings.doubtful or own_findings.forks or of_kind(own, SameQuestion) else own
        if old_form:
            parts = tuple(_in_old_form(part, built, text, own_findings) for part in parts)
        built.append(tuple(_with_some_value(part, own_findings) for part in parts))
        inherited = inherited or own_start
        asks_nothing = not parts and not text.labelled and not of_kind(own, Ask) and of_kind(own, StartFact)
        for stray in text.readings if asks_nothing else [*filter(may_be_rule, text.readings), *text.starts_for_others]:
            findings.doubt("unread_rule", Message("reading.unread_rule"), stray.span)
    if old_form and _counts_unclear_moves(built, facts, game):
        findings.doubt("assumed_winners_moves", Message("reading.overshoot_as_move"), part=TaskPart.END)
    firsts = [parts[0] if parts else None for parts in built]
    names = old_names(texts, explains=scanned.explains) if old_form else exam_names(texts, scanned.heading, firsts)
    questions = {name: parts for name, parts in zip(names, built, strict=True) if parts}
    model = _model(game, start, questions, scanned.cast.players)
    return Assembly(model, findings, dict(zip(names, found, strict=True)))


def _counts_unclear_moves(questions: list[Parts], facts: PlacedFacts, game: ReadGame) -> bool:
    """«Ваня выиграет своим первым ходом», where Petya may overshoot and lose before Vanya has moved.

    Tasks 19 to 21 have a custom for it, that he then wins in time. A teacher's own lists of positions have none.
    """
    can_overshoot = isinstance(game.rules.winner, WinnerChoice) and not of_kind(facts, FoulCounts)
    return can_overshoot and any(part.where == Loses(1).condition for parts in questions for part in parts)


def _chosen_facts(readings: Sequence[ReadSentence], findings: Findings) -> PlacedFacts:
    """The facts of the sentences. Unread words are doubts, and a sentence with several readings is a fork."""
    placed: PlacedFacts = []
    for reading in readings:
        facts = reading.facts or ()
        part = TaskPart.QUESTION if findings.part is TaskPart.QUESTION else part_of(facts)
        if not reading.is_sure:
            findings.doubt("unread_words", Message("reading.not_understood"), *reading.faults, part=part)
        if reading.rivals:
            facts = _one_reading(reading, findings, part)
        placed += [(fact, reading.span) for fact in facts]
    return placed


def _one_reading(reading: ReadSentence, findings: Findings, part: TaskPart) -> tuple[Fact, ...]:
    first, *others = readings = (reading.facts or (), *reading.rivals)
    if not all(is_timing_fork(first, other) for other in others):
        ways = dict.fromkeys(readings)
        return findings.choose("two_readings", Message("reading.two_readings"), ways, reading.span, part=part)
    before, after = Message("reading.way_before_move"), Message("reading.way_after_move")
    timings = {facts: before if tests_before(facts) else after for facts in readings}
    return findings.choose("assumed_timing", Message("reading.timing"), timings, reading.span, part=part)


def _best_game(facts: PlacedFacts, asked: PlacedFacts, findings: Findings) -> tuple[PlacedFacts, ReadGame, ReadStarts]:
    """The game, and the facts that it is made of: all of them, or else all but some that contradict the rest."""
    try:
        return facts, *_game(facts, asked, findings)
    except UnclearError as error:
        blamed = [each for span in reversed(error.spans) for each in reversed(facts) if each[1] == span]
        singles = [[each] for each in blamed if not isinstance(each[0], StatedMove)]
        sentences = [[each for each in facts if each[1] == span] for span in reversed(error.spans)]
        for omitted in filter(None, [*singles[:_MOST_OMISSIONS], *sentences]):
            kept = [each for each in facts if each not in omitted]
            try:
                game, base = _game(kept, asked, findings)
            except UnclearError:
                continue
            _tell_omission(omitted, error, findings)
            return kept, game, base
        raise


def _tell_omission(omitted: PlacedFacts, error: UnclearError, findings: Findings) -> None:
    """Unless words of that sentence are in doubt already, which is then the true reason."""
    start, end = omitted[0][1]
    if not any(notice.code == "unread_words" and start <= notice.spans[0][0] < end for notice in findings.notices):
        part = part_of(tuple(fact for fact, _ in omitted))
        findings.doubt("unread_rule", Message("reading.left_out", problem=error.reason), *error.spans, part=part)


def _game(facts: PlacedFacts, asked: PlacedFacts, findings: Findings) -> tuple[ReadGame, ReadStarts]:
    game = build_game(facts, facts + asked, findings)
    base = build_starts(facts, [], game)
    task = _compiled(TaskModel(rules=game.rules, start=base.start, questions=_WHO_WINS))
    check_examples(of_kind(facts, ExampleStep), task.game, findings)
    return game, base


def _compiled(model: TaskModel) -> Task:
    try:
        return compile_task(spec_of(model))
    except InputError as error:
        raise UnclearError(Message("reading.no_task", problem=error)) from None


def _question(
    text: QuestionText, earlier: PlacedFacts, common: PlacedFacts, game: ReadGame, findings: Findings
) -> Parts:
    """No parts if nothing can be made of it. `earlier` are the facts of the last question, if that was sure."""
    facts = _chosen_facts(text.readings, findings)
    if words := text.words_on_earlier_question:
        findings.doubt("unread_words", Message("reading.not_understood"), span_of(words))
    try:
        for fact, span in facts:
            if not isinstance(fact, QuestionFact | StartFact | Playthings):
                raise UnclearError(Message("reading.rule_in_question"), span)
        with blaming(text.span):
            parts = build_question(spelt_in_full(facts, earlier), common, game, findings)
            if game.rules.moves:
                _compiled(TaskModel(rules=game.rules, questions={"19": parts}))
    except UnclearError as error:
        unread = [notice for notice in findings.notices if notice.code == "unread_words"]
        findings.notices, findings.forks = [], []
        for notice in unread:
            findings.doubt("unread_question", Message("reading.not_understood"), *notice.spans)
        if not unread:
            findings.doubt("unread_question", error.reason, *error.spans)
        return ()
    return parts


def _in_old_form(part: QuestionPart, earlier: list[Parts], text: QuestionText, findings: Findings) -> QuestionPart:
    """In task 26 any values that fit are right, so the key lists them all."""
    if part.picks == ANY or (len(part.picks) == 1 and part.picks[0].kind is PickKind.EXACTLY):
        findings.warn("any_value", Message("reading.all_listed"))
        part = replace(part, picks=ALL)
    asked_before = any(other.where == Loses(1).condition for parts in earlier for other in parts)
    if asked_before and part.where == Loses(2, within=True).condition:
        ways = {Loses(2).condition: Message("reading.way_not_at_once"), part.where: Message("reading.way_at_once_too")}
        part = replace(part, where=findings.choose("assumed_not_sooner", Message("reading.sooner"), ways, text.span))
    return part


def _with_some_value(part: QuestionPart, findings: Findings) -> QuestionPart:
    if part.picks != ANY:
        return part
    findings.warn("any_value", Message("reading.smallest_given"))
    return replace(part, picks=MIN)


def _model(game: ReadGame, base: StartSet | None, questions: dict[str, Parts], players: tuple[str, str]) -> TaskModel:
    starts = {part.start for parts in questions.values() for part in parts}
    start = starts.pop() if len(starts) == 1 else base
    shared = {
        name: tuple(replace(part, start=None) if part.start == start else part for part in parts)
        for name, parts in questions.items()
    }
    return TaskModel(players=players, rules=game.rules, start=start, questions=shared)
