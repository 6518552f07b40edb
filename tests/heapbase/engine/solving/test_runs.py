"""Answers by runs: against the reference at small thresholds, and at sizes that only runs can reach."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import heapbase
from heapbase.engine.solving import by_runs
from heapbase_builder.rules import search
from heapbase_builder.rules.task import compile_task
from heapbase_builder.runs.classes import find_runs
from heapbase_builder.store.store import Store
from heapbase_queries import steps
from tests.heapbase.engine.solving.tasks import solve
from tests.random_tasks import random_task

GROWING = {"moves": "+1 *2", "end": "s >= 10**15", "range": "S=1.."}

LEAST_L1 = '{ where = "loses_in(1)", answer = "min" }'


@pytest.mark.parametrize("seed", range(16))
def test_runs_equal_the_reference(seed):
    task = random_task(seed, one_unknown=True, scale=5)
    found = find_runs(compile_task(task.spec()), by_runs.MOST_EFFORT)
    fitting = {label: runs.fitting.runs() for own in found for label, runs in own.parts.items()}
    for number, question in enumerate(task.questions):
        assert sorted(s for run in fitting[f"q{number}"] for s in run) == task.fitting(question)
    starts = task.stored_starts
    assert sorted((s,) for run, _ in found[0].runs for s in run) == list(starts)
    for run, proved in found[0].runs:
        for position in (starts[(s,)] for s in run):
            assert not any(task.within(position, outcome, proved.min_plies - 1) for outcome in ("win", "loss"))
            assert proved.outcome == "unknown" or task.within(position, proved.outcome, proved.min_plies)


@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_runs_answers_as_one_of_rows(seed, monkeypatch, tmp_path):
    task = random_task(seed, one_unknown=True, scale=3)
    rows = heapbase.solve(task.spec(), store=tmp_path / "rows")
    monkeypatch.setattr(by_runs, "_is_costly", lambda *_: True)
    for module in (by_runs, steps):
        monkeypatch.setattr(module, "FEW_STARTS", 12)
    runs = heapbase.solve(task.spec())
    assert (runs.answers, runs.status, runs.fits) == (task.answers(), rows.status, rows.fits)
    assert Store().manifest(runs.table).solver == "runs"


@pytest.mark.filterwarnings("ignore:.*holds only")
def test_growing_and_shrinking_games_at_any_threshold():
    growing = heapbase.solve(**GROWING, name="up")
    assert [growing.answers[name] for name in ("L1", "W2", "L2")] == [[5 * 10**14 - n] for n in (1, 2, 3)]
    assert growing.answers["W1"].runs == [range(5 * 10**14, 10**15)]
    shrinking = heapbase.solve(moves="-3 -5 //4", end="s <= 10**12", range="S=1..")
    assert shrinking.answers["W2"] == [*range(4000000000007, 4000000000012), *range(16000000000016, 16000000000028)]
    assert {*growing.status.values(), *shrinking.status.values()} == {"exact"}
    with heapbase.connect() as database:
        assert database.sql("SELECT S FROM up.starts WHERE outcome = 'win' AND depth = 2").fetchall() == [
            (5 * 10**14 - 2,)
        ]
        assert database.sql("FROM up.loses_in(2)").fetchall() == [(5 * 10**14 - 3,)]
        assert database.sql("SELECT answer, written FROM up.answers").fetchall()[0] == (
            None,
            f"{5 * 10**14}..{10**15 - 1}",
        )
        with pytest.raises(heapbase.InputError, match=r"read up\.runs"):
            heapbase.sql("SELECT count(*) FROM up.starts")


def test_every_kind_of_answer_over_a_long_list():
    kinds = {
        "total": '"sum"',
        "ends": '"min, max, count"',
        "top": '"largest(2)", descending = true',
        "two": '"exactly(2)"',
    }
    asked = {name: f'{{ where = "wins_in(1) and S % 3 != 1", answer = {kind} }}' for name, kind in kinds.items()}
    asked["down"] = '{ where = "wins_in(1) and S % 3 != 1", of = "10 * S", descending = true }'
    asked["move"] = '{ first_move = "loses_in(1)", of = "S, to_s" }'
    asked["who"] = '{ answer = "winner", start = { position = "3 * 10**14 - 2" } }'
    solution = solve('moves = ["+1", "*2"]\nend = "s >= 6 * 10**14"', 'S = "1.."', **asked)
    half, answers = 3 * 10**14, solution.answers
    thirds = [range(half + residue, 2 * half, 3) for residue in (0, 2)]
    assert answers["total"] == [sum((run[0] + run[-1]) * len(run) // 2 for run in thirds)]
    assert (answers["ends"], answers["top"]) == ([half, 2 * half - 1, 2 * half // 3], [2 * half - 1, 2 * half - 3])
    assert (answers["two"].runs, answers["two"][:3], solution.status["two"]) == (
        thirds,
        [half, half + 2, half + 3],
        "ambiguous",
    )
    assert answers["down"][:3] == [20 * half - 10, 20 * half - 30, 20 * half - 40]
    assert (answers["move"], answers["who"]) == ([half - 2, half - 1], [1])


def test_a_long_list_is_given_whole_as_runs(cli):
    arguments = ["solve", "--moves", "-1 /exact:2", "--end", "s<=10**9", "--range", "S=1.."]
    assert "Answer W1: 1000000001 1000000002..2000000000 (step 2)" in cli(*arguments).stdout
    runs = json.loads(cli(*arguments, "--json").stdout)["answers"]["W1"]
    assert runs["count"] == 500_000_001
    assert runs["runs"][-1]["last"] == 2_000_000_000


def test_starts_that_fit_without_end_are_bounded():
    asked = {kind: f'{{ where = "wins_in(1) and S > 10**12", answer = "{kind}" }}' for kind in ("min", "count")}
    solution = solve('moves = ["+1"]\nend = "s % 10 == 0"', 'S = "1.."', **asked)
    assert (solution.answers["min"], solution.status) == ([10**12 + 9], {"min": "exact", "count": "bounded"})


def test_starts_beyond_64_bits_are_not_taken_for_none():
    solution = solve('moves = ["//1000"]\nend = "s <= 10**15"', 'S = "1.."', q='{ where = "loses_in(2)" }')
    assert solution.status == {"q": "bounded"}


@pytest.mark.parametrize(
    ("move", "where"),
    [("isqrt(s)", "wins_in(3)"), ("isqrt(isqrt(isqrt(s)))", "loses_in(1)")],  # the least starts: 10**240 and 10**120
)
def test_starts_beyond_all_that_runs_follow_are_not_ruled_out(move, where):
    solution = solve(
        f'moves = ["s = {move}"]\nend = "s <= 10**15"', 'S = "1.."', q=f'{{ where = "{where}", answer = "count" }}'
    )
    assert solution.status == {"q": "bounded"}


@pytest.mark.parametrize(
    "moves", ['"s = s * 2 // 3", "s = s - s // 4"', '"-2", { do = "//2", when = "s % 6 < 2" }', '"s -= s % 4 + 1"']
)
def test_an_open_range_is_closed_where_all_beyond_is_proved_to_repeat(moves):
    question = '{ where = "wins_in(2)", answer = "count" }'
    solution = solve(f'moves = [{moves}]\nend = "s <= 10**9"', 'S = "1.."', q=question)
    assert solution.answers["q"] > [0] and solution.status == {"q": "exact"}


def test_a_deep_question_far_from_a_huge_threshold_is_given_up_at_the_first_table(monkeypatch):
    monkeypatch.setattr("heapbase_builder.table_policy.BOUNDED_BUDGETS", (20_000, 400_000))
    game = 'moves = ["+1", "*2"]\nend = "s >= 10**12"'
    far = solve(game, 'position = "5"', q='{ answer = "winner" }')
    assert (far.status, Store().manifest(far.table).rows <= 20_000) == ({"q": "bounded"}, True)
    near = solve(game, 'position = "5 * 10**11 - 1000"', q='{ answer = "winner" }')  # 1000 plies of +1
    assert (near.answers, near.status) == ({"q": [1]}, {"q": "exact"})


def test_a_search_that_is_proved_to_find_nothing_is_not_made_longer():
    solution = solve('moves = ["+digit_sum(s)", "*2"]\nend = "s >= 10**12"', 'S = "1.."', q=LEAST_L1)
    assert solution.status == {"q": "bounded"}
    assert Store().manifest(solution.table).starts == {"S": (1, 10_001)}


def test_rows_give_up_early_on_an_open_range_far_from_the_end(monkeypatch):
    monkeypatch.setattr("heapbase_builder.table_policy.UNBOUNDED_BUDGETS", (10_000,))
    task = """[game]
    moves = ["+1", "*2"]
    end = "s >= 10**15"
    [start]
    S = "1.."
    [questions]
    q = { where = "loses()", answer = "min" }"""
    solution = heapbase.solve(text=task)
    assert solution.status == {"q": "bounded"}
    assert Store().manifest(solution.table).rows < 1_000_000


def test_runs_that_do_not_stay_few_are_refused_with_both_estimates():
    with pytest.raises(heapbase.InputError, match=r"1,000,000,000,000 starts.*repeat only every 999,991"):
        heapbase.solve(moves="+1", end="s % 997 == 0 or s % 1003 == 1 or s > 10**12", range="S=1..10**12")


@pytest.mark.filterwarnings("ignore:.*holds only")
@pytest.mark.slow
def test_verify_finds_a_wrong_run():
    store = Store()
    manifest = store.manifest(heapbase.solve(**GROWING).table)
    assert heapbase.verify()[0].ok
    rows = pq.read_table(store.folder(manifest) / "runs-00000.parquet").to_pylist()
    lost = next(row for row in rows if row["fits"] == ["unlucky", "L2"])
    hidden_within = [rows[0] | {"last": rows[-1]["last"]}]
    for wrong, problem in (
        (
            [row | {"outcome": "win"} if row is lost else row for row in rows],
            f"S = {lost['first']} is stored as outcome win",
        ),
        ([row for row in rows if row is not lost], f"S = {lost['first']} lies in 0 run"),
        (hidden_within, "is stored as outcome unknown"),
    ):
        with store.draft() as draft:
            draft.adopt(store.folder(manifest), manifest.files_of("positions"))
            draft.add("runs", 0, by_runs.parquet_bytes(pa.Table.from_pylist(wrong, by_runs._RUNS)), len(wrong))
            manifest = store.commit(draft, manifest)
        assert problem in heapbase.verify()[0].problem
    heapbase.build(name=manifest.name, rebuild=True)
    assert heapbase.sql(f"SELECT count(*) FROM {manifest.name}.runs").item() == len(rows)


def test_an_open_range_that_runs_cannot_follow_is_searched_from_its_first_start(monkeypatch):
    monkeypatch.setattr(search, "greatest_number", lambda *_: 0)
    question = '{ where = "wins_in(1) and digit_sum(S) == 3", answer = "min" }'
    solution = solve('moves = ["-1", "-5"]\nend = "s <= 10**15"', 'S = "1.."', q=question)
    assert (solution.answers, solution.status) == ({"q": [10**15 + 2]}, {"q": "exact"})


def test_a_long_search_far_from_the_threshold_is_not_begun(monkeypatch):
    monkeypatch.setattr(by_runs, "MOST_EFFORT", 2_000)
    with pytest.raises(heapbase.InputError, match=r"about [\d,]{11,13} moves.*not settled by 2,000 steps"):
        heapbase.solve(**GROWING | {"moves": "+1..100000 *2"})
