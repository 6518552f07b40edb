"""Sets like one task, and keys that catch wrong methods, against programs that are written out here."""

import json
from contextlib import ExitStack
from dataclasses import replace

import openpyxl
import pytest

import heapbase
from heapbase.tasks import catalogue, sources
from heapbase.teaching.lesson.like import family_like
from heapbase.teaching.lesson.selection import SetRequest, select
from heapbase_builder.progress import silent
from heapbase_builder.rules.expressions import Const, Name, substitute
from heapbase_builder.rules.model import mapped
from heapbase_builder.rules.task import model_of
from heapbase_builder.rules.written import spec_of
from heapbase_builder.store.store import Store
from tests.heapbase.documents.readers import pdf_pages, squeezed
from tests.reference import Rules, bounded


def classes(rules, starts, method):
    """The starts of each class, as a program that is wrong in the claims finds them."""
    within = bounded(rules)

    def lucky(position, moves):
        """Whether some play of so many moves ends in a win in one."""
        if moves == 0:
            return within(position, "win", 2)
        return not rules.end(position) and any(lucky(after, moves - 1) for after in rules.moves(position))

    def fitting(test):
        return [s for s, position in starts.items() if test(position)]

    sooner = method == "not_sooner"
    found = {
        "unlucky": fitting(lambda p: lucky(p, 1)),
        "L1": fitting(lambda p: within(p, "loss", 3) and not within(p, "loss", 1)),
        "W2": fitting(lambda p: within(p, "win", 4) and (sooner or not within(p, "win", 2))),
        "L2": fitting(lambda p: within(p, "loss", 5) and (sooner or not within(p, "loss", 3))),
    }
    if method == "any_all":
        second = {"W2": fitting(lambda p: lucky(p, 2) and not lucky(p, 0))}
        second["L2"] = fitting(lambda p: lucky(p, 3) and not lucky(p, 1))
        return {"unlucky": found["L1"], "L1": found["unlucky"], **second}
    return found


def reached(goal, method):
    return goal + 1 if method == "strict_end" else goal


def one_heap(moves, goal, method, **options):
    rules = Rules(lambda p: [(size,) for size in moves(p[0])], lambda p: p[0] >= reached(goal, method), **options)
    return classes(rules, {s: (s,) for s in range(1, goal)}, method)


def guarded(method, factor, small, large, goal):
    def moves(s):
        return [size for size in (s * factor, s + small, s + large) if size % 2 or method == "guard_ignored"]

    found = one_heap(moves, goal, method)
    return found["unlucky"][:1], found["W2"][-2:], [len(found["L2"])]


def overshoot(method, step, factor, goal, ceiling):
    def wins(position):
        return position[0] <= ceiling or method == "overshoot_ignored"

    found = one_heap(lambda s: (s + step, s * factor), goal, method, last_mover_wins=wins)
    return found["L1"][:1], [len(found["W2"])], found["L2"][:1] + found["L2"][-1:]


def no_repeats(method, small, large, factor, goal):
    def moves(position):
        s, last = position
        sizes = enumerate((s + small, s + large, s * factor), 1)
        return [(size, move) for move, size in sizes if move != last or method == "ban_ignored"]

    rules = Rules(moves, lambda p: p[0] >= reached(goal, method))
    found = classes(rules, {s: (s, 0) for s in range(1, goal)}, method)
    return found["L1"][:1], found["W2"][:1] + found["W2"][-1:], found["L2"][:1]


def shrinking(method, small, large, divisor, goal):
    def moves(position):
        (s,) = position
        part = -(-s // divisor) if method == "other_rounding" else s // divisor
        return [(s - small,), (s - large,), (part,)]

    rules = Rules(moves, lambda p: p[0] < goal if method == "strict_end" else p[0] <= goal)
    found = classes(rules, {s: (s,) for s in range(goal + 1, 900)}, method)
    return found["L1"][:1], found["W2"][:2], found["L2"][:1]


def three_heaps(method, step, factor, goal, first, second):
    def moves(p):
        return [(*p[:at], size, *p[at + 1 :]) for at in range(3) for size in (p[at] + step, p[at] * factor)]

    rules = Rules(moves, lambda p: sum(p) >= reached(goal, method))
    found = classes(rules, {s: (first, second, s) for s in range(1, goal - first - second)}, method)
    return found["unlucky"][:1], found["W2"][:1] + found["W2"][-1:], found["L2"][:1]


@pytest.mark.parametrize(
    ("task", "program", "own_method", "ranges"),
    [
        ("kp-038", guarded, "guard_ignored", {}),
        ("kp-046", overshoot, "overshoot_ignored", {}),
        ("kp-095", no_repeats, "ban_ignored", {"goal": "38..48"}),
        ("demo-2025", shrinking, "other_rounding", {"goal": "18..21", "divisor": "3"}),
        ("kp-089", three_heaps, "strict_end", {"goal": "60..71", "factor": "2", "first": "7"}),
    ],
)
@pytest.mark.slow
def test_variants_of_each_kind_have_right_keys_that_catch_the_wrong_programs(task, program, own_method, ranges, store):
    selection = select(task, SetRequest(count=3, seed=1, ranges=ranges), Store(store), silent)
    assert len({member.key for member in selection.chosen}) == 3
    for member, wrong in selection.chosen.items():
        numbers = selection.family.named(member.values)
        assert member.key == tuple(map(tuple, program(None, **numbers)))
        assert wrong.lost[own_method]
        for method, given in wrong.programs.items():
            written_out = dict(zip(wrong.key, map(tuple, program(method, **numbers)), strict=True))
            assert {**wrong.key, **given} == written_out, method


def test_every_catalogue_task_is_a_member_of_its_own_family():
    refused, trimmed = [], []
    for name in catalogue.entries("tasks"):
        task = model_of(sources.load_one(name).source.spec)
        try:
            family, original = family_like(task)
        except heapbase.InputError:
            refused.append(name)
            continue
        values = {Name(one.name): Const(value) for one, value in zip(family.parameters, original, strict=True)}
        member = mapped(family, lambda formula, values=values: substitute(formula, values))
        assert (member.rules, member.start) == (task.rules, task.start), name
        if member.questions != task.questions:
            trimmed.append(name)
        ranges = zip(member.parameters, original, strict=True)
        assert all(one.values.low.value <= value <= one.values.high.value for one, value in ranges), name
    assert refused == ["kp-102"]  # a game of cards
    assert trimmed == ["kp-062"]  # its range for question 20 includes finished starts


@pytest.mark.parametrize(
    ("task", "section", "key", "written"),
    [
        ("demo-2021", "start", "S", "1..goal-1-first"),
        ("demo-2026", "start", "S", "goal+1.."),
        ("kp-087", "start", "S", "1..(goal-1-first)//3"),
        ("kp-124", "start", "S", "1..(goal-1)//first"),
        ("kp-064", "start", "filter", "K + S <= goal - 2"),
        ("kp-046", "parameters", "ceiling", "goal*112//45-2..goal*112//45+2"),
    ],
)
def test_dependent_numbers_follow_the_goal(task, section, key, written):
    family, _ = family_like(model_of(sources.load_one(task).source.spec))
    assert getattr(spec_of(family), section)[key] == written


@pytest.fixture(scope="module")
def like_demo(tmp_path_factory):
    """From a statement: +1 and *2 to 129."""
    home = tmp_path_factory.mktemp("like")
    heapbase.write("demo-2024", out=home / "demo.txt")
    return heapbase.variants(home / "demo.txt", count=4, seed=1, out=home / "set", store=home / "store", compact=True)


def doubling(method, step, factor, goal):
    found = one_heap(lambda s: (s + step, s * factor), goal, method)
    return found["L1"][:1], found["W2"][:2], found["L2"][:1]


def test_a_statement_gives_variants_as_hard_as_itself_and_the_key_names_what_passes(like_demo):
    for variant in like_demo.variants:
        key = tuple(variant.answers.values())
        assert key == doubling(None, **variant.parameters) != ([64], [32, 63], [62])
        assert key != doubling("strict_end", **variant.parameters)
        assert key == doubling("not_sooner", **variant.parameters)
        assert 149 / 1.5 <= variant.parameters["goal"] + 20 <= 149 * 1.5 and min(map(min, key)) >= 10
    assert "uncatchable" in [notice.code for notice in like_demo.warnings]
    remark = "Эти вопросы не выявляют таких ошибок: не исключён более быстрый выигрыш"
    assert squeezed(remark) in squeezed(pdf_pages(like_demo.folder / "key.pdf")[0])
    assert openpyxl.load_workbook(like_demo.folder / "key.xlsx")["Примечания"]["A2"].value.startswith(remark)


@pytest.mark.parametrize("key", ["", "key.xlsx"])
def test_marks_name_the_method_behind_a_wrong_answer(like_demo, tmp_path, key):
    rows = ["pupil;variant;19;20;21"]
    for variant, method in zip(like_demo.variants, [None, "strict_end", "any_all"], strict=False):
        cells = (" ".join(map(str, answer)) for answer in doubling(method, **variant.parameters))
        rows.append(";".join([f"pupil {method}", str(variant.number), *cells]))
    (tmp_path / "class.csv").write_text("\n".join(rows), encoding="utf-8")
    right, strict, confused = heapbase.grade(like_demo.folder / key, tmp_path / "class.csv").marks
    assert (right.total, right.slips) == (3, ())
    for mark, method in ((strict, "strict_end"), (confused, "any_all")):
        named = {slip.question for slip in mark.slips if slip.code == method}
        assert named == {name for name, point in mark.points.items() if not point} != set()


def test_a_sweep_of_the_task_is_the_same_family_and_can_be_saved(like_demo, tmp_path, cli):
    home = like_demo.folder.parent
    options = ["--answers-only", "--save-family", tmp_path / "family.toml", "--store", home / "store", "--json"]
    (swept,) = cli("sweep", home / "demo.txt", *options).json
    assert swept["name"] == json.loads((like_demo.folder / "set.json").read_bytes())["family"]
    assert swept["reused"] == swept["tasks"]
    assert (tmp_path / "family.toml").read_text("utf-8") == (like_demo.folder / "family.toml").read_text("utf-8")
    refused = cli("sweep", home / "demo.txt", *options, "--range", "goal=50..60")
    assert (refused.returncode, "holds something else" in refused.stderr) == (2, True)


@pytest.mark.slow
def test_a_family_is_widened_until_every_variant_catches_what_some_do(store):
    selection = select("kp-033", SetRequest(count=10, seed=1), Store(store), silent)
    assert selection.passing == {} and [notice.code for notice in selection.warnings] == ["widened"]


@pytest.mark.slow
def test_the_least_and_the_greatest_value_are_two(store):
    selection = select("kp-120", SetRequest(count=5, seed=1), Store(store), silent)
    assert all(least < greatest for member in selection.chosen for least, greatest in member.key[1:])


@pytest.mark.parametrize(
    ("goal", "answer", "reason"), [(10**15, "min", "only for goals up to"), (30, "exactly(25)", "question 20 has no")]
)
def test_a_task_that_has_no_likes_is_told_why(goal, answer, reason, tmp_path):
    questions = f'[questions]\n19 = {{ where = "wins_in(1)" }}\n20 = {{ where = "loses_in(1)", answer = "{answer}" }}'
    text = f'[game]\nmoves = ["+1", "*2"]\nend = "s >= {goal}"\n[start]\nS = "1..{goal - 1}"\n{questions}'
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(heapbase.InputError, match=reason):
        heapbase.variants(tmp_path / "a.toml", out=tmp_path / "set")


def test_a_set_waits_for_another_command_s_sweep(store):
    request, waits = SetRequest(count=1, seed=1, ranges={"goal": "120..123", "step": "1"}, catch=False), []
    with ExitStack() as other:
        other.enter_context(Store(store).claim_unfinished("like_demo_2024"))

        def progress(stage, done, total):
            if getattr(stage, "code", None) == "like.waiting":
                waits.append(other.close())

        assert len(select("demo-2024", request, Store(store), progress).chosen) == len(waits) == 1


def test_changed_questions_catch_the_rest(store):
    request = SetRequest(count=3, seed=1, ranges={"goal": "120..135", "factor": "2"}, change_questions=True)
    selection = select("demo-2024", request, Store(store), silent)
    assert selection.passing == {} and selection.warnings[0].code == "changed_questions"
    picks = {"min": min, "max": max, "sum": sum, "count": len}
    for member in selection.chosen:
        step, factor, goal = member.values

        def key(method, step=step, factor=factor, goal=goal):
            found = one_heap(lambda s: (s + step, s * factor), goal, method)
            for name, question in zip(("L1", "W2", "L2"), selection.family.spec.questions.values(), strict=True):
                ends = {"smallest(2)": found[name][:2], "largest(2)": found[name][-2:]}
                yield tuple(ends.get(question.answer) or [picks[question.answer](found[name])])

        assert tuple(key("not_sooner")) != tuple(key(None)) == member.key


def test_a_released_family_gives_the_released_set_unless_it_is_to_catch(store):
    """The members are those that the first release chose."""
    request = SetRequest(count=30, seed=1)
    released = [member.values for member in select("one-heap", request, Store(store), silent).chosen]
    assert released[:4] == [(2, 4, 3, 134), (4, 7, 3, 43), (3, 5, 4, 144), (2, 6, 4, 117)]
    assert [goal for *_, goal in released[4:]] == [
        *(123, 145, 80, 153, 199, 198, 84, 171, 33, 109, 39, 122, 197),
        *(60, 197, 106, 132, 61, 136, 125, 73, 75, 167, 129, 142, 186),
    ]
    catching = select("one-heap", replace(request, catch=True, where="goal % 3 = 0"), Store(store), silent)
    for member in catching.chosen:
        small, large, factor, goal = member.values
        strict = one_heap(lambda s: (s + small, s + large, s * factor), goal, "strict_end")  # noqa: B023
        assert member.key != (tuple(strict["L1"][:1]), tuple(strict["W2"][:2]), tuple(strict["L2"][:1]))
        assert member.key[2][0] + small not in member.key[1] and not member.guessable
    goals = [member.values[-1] for member in catching.chosen]
    assert max(goals) < 3 * min(goals) and catching.uncatchable == ["not_sooner"]


def test_a_family_s_sql_says_which_methods_lose_a_point(tmp_path):
    parameters = '[parameters]\ngoal = "29..32"\nother_move = ["*2", "*3"]\n'
    game = '[game]\nmoves = ["+1", "other_move"]\nend = "s >= goal"\n[start]\nS = "1..goal-1"\n[questions]\n'
    questions = '19 = { where = "loses_in(1)", answer = "min" }\n20 = { where = "wins_in(2)", answer = "smallest(2)" }'
    (tmp_path / "fam.toml").write_text(parameters + game + questions, encoding="utf-8")
    heapbase.sweep(tmp_path / "fam.toml", answers_only=True)
    query = "SELECT goal, other_move, method, caught, lost, q19, q20 FROM fam.mistakes WHERE q19 IS NOT NULL"
    rows = heapbase.sql(query).rows()
    assert {row[2] for row in rows} == {"strict_end", "any_all", "not_sooner"} and len(rows) == 4 * 3
    for goal, move, method, caught, lost, *given in rows:
        right, wrong = (list(doubling(one, 1, int(move[1]), goal)[:2]) for one in (None, method))
        assert (given, caught) == (wrong, wrong != right)
        assert lost == [name for name, one, other in zip(("19", "20"), right, wrong, strict=True) if one != other]
