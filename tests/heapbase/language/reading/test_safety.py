"""No change to a statement goes unnoticed, and no text breaks the reader."""

import random
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heapbase.language.reading.errors import UnreadStatementError
from heapbase.language.reading.grammar import IDLE, LIGHT
from heapbase.language.reading.grammar.common import GRAMMAR
from heapbase.language.reading.reader import MAX_CHARACTERS, read_statements
from heapbase.language.reading.text.lexicon import all_concepts
from heapbase.language.reading.text.vocabulary import RULE_WORDS
from heapbase.results import Source
from heapbase_builder.errors import LimitError
from heapbase_builder.rules.task import compile_task
from tests.heapbase.language.reading.samples import (
    EXAM,
    STRANGE_CLAUSES,
    STRANGE_SENTENCES,
    phrasings,
    read_one,
    statement,
)

ORIGINAL = read_one(EXAM)


def is_ignored(text):
    """Some task in the text is read as the original, with no word of warning."""
    return any(
        isinstance(result, Source) and result.spec == ORIGINAL.spec and not result.warnings
        for result in read_statements(text)
    )


def test_the_original_is_read_without_a_warning():
    assert is_ignored(EXAM)


def test_no_changed_number_is_ignored():
    others = {
        "две": "три",
        "три": "пять",
        "два": "четыре",
        "один": "два",
        "одну": "две",
        "первым": "третьим",
        "вторым": "третьим",
    }
    numbers = list(re.finditer(rf"(?<!Задание )\b(\d+|{'|'.join(others)})\b", EXAM))
    assert len(numbers) > 25
    for found in numbers:
        changed = EXAM[: found.start()] + (others.get(found[0]) or str(int(found[0]) + 1)) + EXAM[found.end() :]
        assert not is_ignored(changed), changed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("не менее", "менее"),
        ("не может", "может"),
        ("нет", "есть"),
        ("любой", "некоторой"),
        ("наименьш", "наибольш"),
        ("общее", "наибольшее"),
        ("последний", "первый"),
        ("возрастания", "убывания"),
        ("неограничен", "ограничен"),
        ("одну из", "каждую из"),
    ],
)
def test_no_changed_word_of_meaning_is_ignored(old, new):
    for found in re.finditer(old, EXAM):
        assert not is_ignored(EXAM[: found.start()] + new + EXAM[found.end() :])


@pytest.mark.parametrize(("move", "meant"), [("убрать из любой кучи один камень", "-1"), ("утроить любую кучу", "*3")])
def test_an_added_move_is_read_and_the_example_no_longer_fits(move, meant):
    source = read_one(EXAM.replace("в два раза", f"в два раза или {move}"))
    assert source.spec.game.moves == ("+3", "*2", meant)
    assert set(source.doubts.values()) == {"ambiguous"}


@pytest.mark.parametrize("sentence", STRANGE_SENTENCES)
def test_an_unknown_sentence_is_never_ignored(sentence):
    for at in [0, *(found.end() for found in re.finditer(r"[а-я)0]\.\s", EXAM))]:
        (result,) = read_statements(f"{EXAM[:at]}{sentence} {EXAM[at:]}")
        assert not isinstance(result, Source) or set(result.doubts) == set(result.questions), (at, result)


@pytest.mark.slow
def test_an_unknown_clause_is_never_ignored():
    chance = random.Random(6)
    text = re.sub(r"Например.*\n", "", EXAM)
    for found in list(re.compile(r"\w\b").finditer(text, text.index("За один ход")))[::5]:
        changed = text[: found.end()] + chance.choice(STRANGE_CLAUSES) + text[found.end() :]
        in_heading = re.search(r"Задание \d+$", text[: found.end()])  # there an idle remark is quoted, and no more
        for result in read_statements(changed):
            if isinstance(result, Source) and not result.doubts:
                assert in_heading and "skipped_text" in [notice.code for notice in result.warnings], changed


def check_survives(text):
    results = read_statements(text)
    assert results
    for result in results:
        if isinstance(result, Source):
            compile_task(result.spec)
            assert set(result.spec.questions) == {q for q in result.questions if result.doubts.get(q) != "unread"}
            spans = [span for notice in result.warnings for span in notice.spans]
        else:
            assert isinstance(result, UnreadStatementError)
            tomllib.loads(result.draft)
            spans = result.spans
        assert all(0 <= start < end <= len(text) for start, end in spans)


@settings(max_examples=15)
@given(st.text() | st.text("ав 019S.,:;()-*\\{}$<=\n\f\xad"))
@pytest.mark.slow
def test_any_characters(text):
    check_survives(text)
    check_survives(EXAM[:200] + text + EXAM[200:])


def scrambled(chance, texts):
    """A statement with words dropped, doubled, or brought in from another."""
    words, others = chance.choice(texts).split(" "), chance.choice(texts).split(" ")
    for _ in range(chance.randint(1, 3)):
        at, source = chance.randrange(len(words)), chance.randrange(len(others))
        odd = [chance.choice(["0", "1", "9" * 14, "9" * 5000, "(0,", "X", "-1", "2^99", "1/0"])]
        words[at : at + chance.randint(0, 2)] = chance.choice([others[source : source + chance.randint(0, 5)], odd])
    return " ".join(words)


@pytest.mark.slow
def test_scrambled_statements():
    chance, texts = random.Random(1), [text for _, _, text, _ in phrasings()]
    for _ in range(50):
        check_survives(scrambled(chance, texts))


def test_a_depth_beyond_the_engine_is_an_unread_question():
    check_survives(
        EXAM.replace("за один ход;", f"за {10**14} ходов;").replace("вторым ходом при любой игре Б", "при любой игре Б")
    )
    check_survives(statement(question=f"Найдите S, при котором Петя выигрывает за {10**14} ходов."))


def test_a_text_beyond_the_limit_is_refused_unread():
    assert isinstance(read_one("а" * (MAX_CHARACTERS + 1)), LimitError)


def test_the_grammar_names_only_what_exists():
    from_tokenizer = {"NAME", "SUBJECT", "OBLIQUE", "VAR", "ITEM", "TASK", "INITIAL", "LETTER", "минус"}
    words = {
        word
        for word in GRAMMAR.terminals().union(*LIGHT.values(), *IDLE.values(), RULE_WORDS.split())
        if word[0].isalpha()
    }
    assert (GRAMMAR.undefined(), words - all_concepts() - from_tokenizer) == (set(), set())


def test_a_caption_is_passed_over_with_a_warning_that_quotes_it():
    source = read_one(EXAM + "Сообщить об опечатке\n")
    assert (source.spec, source.doubts) == (ORIGINAL.spec, {})
    assert [(notice.code, "Сообщить об опечатке" in notice.message) for notice in source.warnings] == [
        ("skipped_text", True)
    ]


@pytest.mark.parametrize("remark", ["без удвоения", "(поддавки)", "с пасом", "наоборот"])
def test_a_rule_in_a_heading_is_a_doubt(remark):
    assert read_one(EXAM.replace("Задание 20", f"Задание 20 {remark}")).doubts["20"] in ("ambiguous", "unread")
