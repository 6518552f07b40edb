"""What a sweep stores and refuses, how it resumes, and its command."""

import io
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from msgspec.structs import replace

import heapbase
from heapbase.engine.families import batch, plan, runners
from heapbase_builder.store.store import Store
from tests.heapbase.engine.families.cases import CASES, family, family_text

SMALL = family('step = "1..4"; goal = "20..43"')


def content(name, relations=("positions", "starts", "answers", "invalid")):
    return [heapbase.sql(f"FROM {name}.{relation} ORDER BY ALL").rows() for relation in relations]


@pytest.fixture
def four_shards(monkeypatch):
    monkeypatch.setattr(plan, "SMALLEST_SHARD_CELLS", 24 * 42)


def interrupt(spec, name):
    def progress(stage, done, total):
        if stage == "sweeping" and done:
            raise KeyboardInterrupt

    solve = runners.solve_shard

    def first_only(plan, members, check):
        while members[0, 0] > 1:
            check()
        return solve(plan, members, check)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runners, "solve_shard", first_only)
        heapbase.sweep(spec, name, progress=progress)


def test_an_interrupted_sweep_is_no_table_and_resumes(four_shards, store, monkeypatch):
    interrupt(SMALL, "fam")
    assert heapbase.tables().is_empty()
    with pytest.raises(heapbase.InputError, match="not finished"):
        heapbase.sql("FROM fam.tasks")
    heapbase.sweep(SMALL, "whole")
    (journal,) = store.rglob("journal")
    journal.write_bytes(journal.read_bytes() + b'\n[1,[{"relation":"ans')
    solved, solve = [], runners.solve_shard
    monkeypatch.setattr(runners, "solve_shard", lambda *job: solved.append(int(job[1][0, 0])) or solve(*job))
    assert heapbase.sweep(SMALL, "fam").reused == 24
    assert sorted(solved) == [2, 3, 4]
    assert content("fam") == content("whole")
    assert not list(store.rglob("journal"))


def test_only_sound_shards_of_the_same_family_are_resumed(four_shards, store):
    interrupt(SMALL, "fam")
    next(store.rglob("answers-*.parquet")).write_bytes(b"torn")
    assert heapbase.sweep(SMALL, "fam").reused == 0
    other = family('step = "1..4"; goal = "19..42"')
    interrupt(other, "fam")
    assert heapbase.sql("SELECT min(goal) FROM fam.tasks").item() == 20
    assert heapbase.sweep(family('step = "1..4"; goal = "18..41"'), "fam").reused == 0
    interrupt(other, "half")
    heapbase.drop("half")
    assert not list(store.rglob("journal"))


def test_a_sweep_that_the_first_release_left_unfinished_is_resumed(store):
    shutil.copytree(Path(__file__).with_name("interrupted-format-1"), store / ".heapbase-sweeps")
    swept = heapbase.sweep(family('step = 1; goal = "1000..1499"'), "fam")
    assert (swept.reused, swept.tasks) == (400, 500)
    # With +1 and *2, the one start that is lost in a move is the last whose double is short of the goal.
    assert heapbase.sql("FROM fam.loses_in(1)").rows() == [(1, goal, (goal - 1) // 2) for goal in range(1000, 1500)]
    assert heapbase.verify("fam")[0].problem is None


@pytest.mark.parametrize("answers_only", [False, True])
def test_files_have_only_the_encodings_of_old_readers(store, answers_only):
    heapbase.sweep(family('step = "0..2"; goal = "1..99"'), "fam", answers_only=answers_only)
    groups = [pq.read_metadata(path).row_group(0) for path in store.rglob("*.parquet")]
    used = {name for group in groups for place in range(group.num_columns) for name in group.column(place).encodings}
    assert used == {"PLAIN", "RLE", "RLE_DICTIONARY", "DELTA_BINARY_PACKED"}


def test_a_long_game_stays_small():
    swept = heapbase.sweep(family("goal = [200000]", 'moves = ["+1", "+3"]\nend = "s >= goal"'))
    assert swept.size < 10_000 < swept.positions


def test_a_sweep_warns_as_solve_does(cli):
    run = cli("sweep", "-", "--json", stdin=family_text('step = "1..2"; goal = "9^2"'))
    assert [warning["code"] for warning in run.json[0]["warnings"]] == ["xor"]


@pytest.mark.slow
def test_the_cut_into_shards_and_batches_changes_nothing(monkeypatch):
    spec = family('first = "2..3"; step = "0..2"; goal = [9, 30, 31]', start='S = "first..goal-1"')
    late = family('goal = "30..33"; step = [1]', questions='a = { where = "some_move(loses_in(2))", answer = "min" }')
    for number, one in enumerate((spec, late)):
        heapbase.sweep(one, f"whole{number}")
    monkeypatch.setattr(plan, "_WANTED_SHARDS", 2)
    monkeypatch.setattr(plan, "SMALLEST_SHARD_CELLS", 1)
    monkeypatch.setattr(batch, "BATCH_CELLS", 60)
    for number, one in enumerate((spec, late)):
        heapbase.sweep(one, f"cut{number}")
        assert content(f"cut{number}") == content(f"whole{number}")
    assert heapbase.verify("cut0")[0].ok


def test_a_shard_stores_nothing_beyond_what_its_kernel_was_compiled_for(monkeypatch):
    """Intervals close the starts of the whole family, 1..20, but not those of its first shard."""
    monkeypatch.setattr(plan, "SMALLEST_SHARD_CELLS", 1)
    game = 'moves = [{ do = "=s * s // 40 + 9", when = "s < 11 or s % 25 > 21" }]\nend = "s >= 19 + top"'
    heapbase.sweep(family("top = [5, 20]", game, 'S = "1..top"'), "fam")
    assert heapbase.verify("fam")[0].problem is None


def test_invalid_members_have_reasons_and_no_other_rows():
    swept = heapbase.sweep(CASES["faulty members"], "fam")
    reasons = {row[:3]: row[3] for row in heapbase.sql("FROM fam.invalid").rows()}
    assert "division by zero in move '+goal//parts' at parts=0, goal=9" in reasons[0, 9, 1]
    assert "there are no starts" in reasons[1, 9, 9]
    assert reasons[2, 10, 1] == "questions.f: division by zero"
    assert (swept.tasks, swept.invalid) == (24 - len(reasons), len(reasons))
    for relation in ("positions", "starts", "tasks"):
        members = heapbase.sql(f"SELECT DISTINCT parts, goal, low FROM fam.{relation}").rows()
        assert sorted(members) == [(1, 9, 1), (1, 10, 1), (1, 10, 9), (2, 9, 1)]
    assert heapbase.verify("fam")[0].ok


def test_the_constraint_and_dependent_ranges():
    heapbase.sweep(family('step = [3, 0, 1, 3]; goal = "step..6"; constraint = "goal % step == 0 or goal > 4"'), "fam")
    assert heapbase.sql("SELECT step, goal FROM fam.tasks ORDER BY ALL").rows() == [
        *((1, goal) for goal in range(2, 7)),
        *((3, goal) for goal in (3, 5, 6)),
    ]
    assert heapbase.sql("SELECT reason, count(*) FROM fam.invalid GROUP BY ALL ORDER BY ALL").rows() == [
        ("parameters.constraint: overflows or divides by zero", 7),
        ("start.S: the range is empty", 1),
    ]


def test_the_wide_view():
    heapbase.sweep("two-heaps", "fam", range={"step": 1, "factor": 2, "goal": (60, 80)})
    tasks = heapbase.sql("FROM fam.tasks")
    assert tasks.columns == ["step", "factor", "goal", "first", "q19", "q20", "q21", "well_formed", "guessable"]
    assert (1, 2, 77, 7, [18], [31, 34], [30], True, True) in tasks.rows()
    for *_, q19, q20, q21, well_formed, guessable in tasks.rows():
        assert well_formed == bool(q19 and len(q20) == 2 and q21)
        assert guessable == bool(q20 and q21 == [q20[0] - 1])
    assert 0 < tasks["well_formed"].sum() < len(tasks)


@pytest.mark.parametrize(
    ("moves", "end", "position"),
    [
        (["+1", "*2"], "a + b >= goal", "7, S"),
        (["-1", "-3"], "a + b <= goal - 85", "S, 9"),
        (["-1", "-3"], "a + b <= goal - 85 or b == 30", "9, S"),
    ],
)
def test_answers_only_keeps_just_the_starts(moves, end, position):
    game = f'heaps = ["a", "b"]\nmoves = {moves}\nend = "{end}"'
    spec = family('goal = "90..93"', game, start=f'position = "{position}"\nS = "20..50"')
    heapbase.sweep(spec, "whole")
    heapbase.sweep(spec, "lean", answers_only=True)
    (starts,) = content("whole", ["starts"])
    assert content("lean", ["starts"]) == [starts]
    assert sum(file.rows for file in Store().manifest("lean").files_of("hb_start_rows")) == len(starts) >= 120


def test_names_reuse_and_answers_only(tmp_path):
    (path := tmp_path / "mine.toml").write_text(family_text('step = "1..2"; goal = "20..21"'), encoding="utf-8")
    lean = heapbase.sweep(path, answers_only=True)
    assert (lean.name, lean.tasks, lean.positions, lean.reused) == ("mine", 4, 0, 0)
    for relation in ("positions WHERE s = 5", "moves"):
        with pytest.raises(heapbase.InputError, match="--answers-only"):
            heapbase.sql(f"SELECT count(*) FROM mine.{relation}")
    kept = content("mine", ["starts", "answers", "wins_in(2)"])
    full = heapbase.sweep(path)
    assert (full.name, full.positions, full.reused) == ("mine", 78, 0)
    assert content("mine", ["starts", "answers", "wins_in(2)"]) == kept
    assert heapbase.sweep(path, answers_only=True).reused == 4
    narrowed = heapbase.sweep(path, range="step=2")
    assert (narrowed.name[:5], narrowed.tasks) == ("mine_", 2)
    heapbase.solve("demo-2024")
    with pytest.raises(heapbase.InputError, match="no family"):
        heapbase.sweep(path, "demo_2024")


@pytest.mark.parametrize(("relation", "column"), [("positions", "plies"), ("answers", "goal")])
def test_verify_finds_a_wrong_row_under_sound_hashes_and_rebuild_mends_it(relation, column):
    heapbase.sweep(CASES["a table shared by starts"], "fam")
    store = Store()
    manifest = store.manifest("fam")
    (file,) = manifest.files_of(relation)
    table = pq.read_table(io.BytesIO((store.folder(manifest) / file.name).read_bytes()))
    values = table[column].to_numpy().copy()
    values[5] += 2
    pq.write_table(table.set_column(table.column_names.index(column), column, pa.array(values)), data := io.BytesIO())
    with store.draft() as draft:
        draft.adopt(store.folder(manifest), [other for other in manifest.files if other != file])
        draft.add(relation, 0, data.getvalue(), file.rows, ranges=file.ranges, content=file.content)
        store.commit(draft, manifest)
    assert "is stored as" in heapbase.verify("fam")[0].problem
    heapbase.build(name="fam", rebuild=True)
    assert heapbase.verify("fam")[0].content_hash == manifest.content_hash


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (family('step = "1.."; goal = 9'), "parameters.step: .* needs both ends"),
        (family("step = []; goal = 9"), "at least one value"),
        (family('step = "0..1"; goal = "1..9//step"'), "parameters.goal: .* step=0"),
        (family('step = "1..999999"; goal = "1..999999"'), "the limit is"),
        (family('step = "1..2"; goal = 9; constraint = "step > goal"'), "no combination is left"),
        (family('step = "1..2"; goal = 9; constraint = "step > gaol"'), "did you mean 'goal'"),
        (family('step = "1..2"; goal = 9; q19 = 1'), "'q19' is a column"),
        (family('step = "1..2"; goal = 9', start='S = "9..12"'), "valid task; at step=1, goal=9: there are no starts"),
        (replace(SMALL, start={}, questions={}), r"add \[start\]"),
    ],
)
def test_bad_families(spec, message):
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.sweep(spec, "fam")
    with pytest.raises(heapbase.InputError, match="no table 'fam'"):
        heapbase.sql("FROM fam.tasks")


def test_the_command(cli):
    text = family_text('step = "1..2"; goal = "1..9"')
    run = cli("sweep", "-", "--name", "fam", stdin=text)
    assert "Swept fam: 16 tasks, 72 positions" in run.stdout
    assert "2 combination(s) are no valid task" in run.stdout
    assert cli("sweep", "-", "--name", "fam", "--json", stdin=text).json[0]["reused"] == 18
    assert cli("sweep", "one-heap", "--range", "gaol=5").returncode == 2
