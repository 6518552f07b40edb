"""Each kind of finding, in a draft that has it and in one that is mended."""

import pytest

import heapbase

DRAFT = """Петя и Ваня играют в игру с кучей камней. Первый ход делает Петя. За один ход можно добавить в кучу один или
два камня или увеличить количество камней в два раза. Игра завершается, когда в куче становится не менее 100 камней.
Побеждает игрок, сделавший последний ход. В начальный момент в куче было S камней, 1 ≤ S ≤ 99.
Задание 19. Известно, что Ваня выиграл своим первым ходом после неудачного первого хода Пети. Укажите минимальное
значение S, когда такая ситуация возможна.
"""
HALVING = """Петя и Ваня играют в игру с кучей камней. Первый ход делает Петя. За один ход можно убрать из кучи один
камень или уменьшить количество камней в два раза. Игра завершается, когда в куче становится не более 10 камней.
Побеждает игрок, сделавший последний ход. В начальный момент в куче было S камней, S ≥ 11.
Задание 19. Найдите минимальное значение S, при котором Ваня выигрывает своим первым ходом при любой игре Пети.
"""


def task(moves='"+1", "*2"', end="s >= 30", start="1..29", where="wins_in(2)", answer="max", more=""):
    game = f'[game]\nmoves = [{moves}]\nend = "{end}"\n{more}\n[start]\nS = "{start}"\n'
    return f'{game}[questions]\n20 = {{ where = "{where}", answer = "{answer}" }}\n'


def found(text, code):
    return [finding for finding in heapbase.check(text=text).findings if finding.code == code]


def test_an_undefined_unlucky_move_shows_each_key(cli):
    run = cli("check", "-", "--json", stdin=DRAFT)
    (review,) = run.json
    (finding,) = (one for one in review["findings"] if one["code"] == "two_readings")
    assert (run.returncode, review["clean"], finding["questions"]) == (1, False, ["19"])
    assert [key["answers"] for key in finding["keys"]] == [{"19": [25]}, {"19": [26]}]
    definition = "Ход называется неудачным, если после него соперник может выиграть следующим ходом.\nЗадание"
    assert not found(DRAFT.replace("Задание", definition), "two_readings")


def test_a_clean_draft_exits_with_0_and_one_that_cannot_be_checked_with_2(cli, store):
    clean = cli("check", "kp-135")
    assert (clean.returncode, clean.stdout.splitlines()[-1]) == (0, "No findings.")
    assert cli("check", "one-heap").returncode == 2
    assert not list(store.glob("tables/*"))


def test_the_draft_s_table_is_kept_only_in_a_store_that_is_named(tmp_path):
    heapbase.check("demo-2024", store=tmp_path / "own")
    assert heapbase.tables(store=tmp_path / "own")["name"].to_list() == ["demo_2024"]


def test_rounding_must_be_stated():
    (finding,) = found(HALVING, "rounding_unstated")
    assert [key.answers["19"] for key in finding.keys] == [[22], [21], [13]]
    assert "уменьшить" in HALVING[slice(*finding.spans[0])]


def test_an_example_must_keep_the_rules():
    example = "Например, из кучи в 10 камней за один ход можно получить кучу из 11, 13 или 20 камней. Игра"
    assert found(DRAFT.replace("Игра", example), "example_differs")


@pytest.mark.parametrize(
    ("draft", "code", "words"),
    [
        (task(where="loses_in(1)", answer="min, max"), "wrong_count", "only one fits: 14"),
        (task(start="1..31"), "finished_starts", "S = 30 31"),
        (task(start="10..29", answer="min"), "range_cuts_answer", "is 13, and without it answer 20 is 7"),
        (task('"+1", "+2", "*2"', answer="exactly(2)"), "wrong_count", "asks for 2 value(s), and 3 fit: 7 12 13"),
        (task(where="wins_in(2) and S > 20"), "none_fit", "no value fits"),
        (task('"+1", "+2", "*2"'), "idle_rule", "without the move add 2"),
        (task(more='winner = "last if s <= 60 else other"'), "idle_rule", "depends on the final position"),
        (task('"+1", { do = "*2", when = "s != 3" }'), "idle_rule", "the condition on the move multiply by 2"),
        (task(answer="min"), "method_passes", "quicker wins are not excluded"),
        (task(end="s >= 29", start="1..28"), "method_passes", "> for >="),
    ],
)
def test_a_fault_is_found(draft, code, words):
    assert any(words in finding.message for finding in found(draft, code))


def test_the_draft_without_those_faults_has_none_of_them():
    assert {finding.method for finding in heapbase.check(text=task()).findings} <= {"any_all"}


def test_misere_played_as_normal_is_caught_or_named():
    misere = task('"+1"', where="wins_in(1)", more='winner = "other"')
    assert "misere_as_normal" not in [finding.method for finding in found(misere, "method_passes")]
    counted = task('"+1"', end="s >= 31", start="1..30", where="wins()", answer="count", more='winner = "other"')
    assert "misere_as_normal" in [finding.method for finding in found(counted, "method_passes")]
