import html
import http.client
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import heapbase
from heapbase.api.arguments import tasks_in_text
from heapbase.web import open_task, sql_tab
from heapbase.web.form.task import SAMPLE, TaskFields
from heapbase.web.guards import MOST_TEXT_BYTES, MOST_UPLOAD_BYTES
from heapbase.web.wording import sentence
from heapbase_builder.messages import Message, templates
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import model_of
from tests.heapbase.web.visitor import MOVES, NO_MOVES, NO_ROUNDING, STATEMENT
from tests.reference import Rules, pupils_lists

ENDLESS = "SELECT count(*) FROM range(1000000000000) WHERE hash(range) % 7 = 3"


def form(goal, *moves):
    """A request with the form of one heap. A move is a verb and an amount."""
    fields = TaskFields.of(SAMPLE).model_dump()
    fields["moves"] = {
        place: {"do": {"verb": verb, "amount": str(amount)}} for place, (verb, amount) in enumerate(moves)
    }
    fields["end"]["number"] = str(goal)
    fields["questions"][0]["claim"] = "unlucky"
    return {"form": fields}


def words(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply["html"])).split())


def answers(reply):
    return [value.split() for value in re.findall(r'<p class="value ?[a-z]*">([^<]*)', reply["html"])]


@pytest.mark.slow
def test_thirty_concurrent_solves_all_answer_correctly(client):
    # Some are the same task, so that they race for one table.
    games = [(1 + number % 3, 40 + number % 24) for number in range(30)]
    gate = threading.Barrier(len(games))

    def solve(game):
        gate.wait()
        return answers(client.job("solve", **form(game[1], ("add", game[0]), ("multiply", 2))))

    with ThreadPoolExecutor(len(games)) as pool:
        found = list(pool.map(solve, games))
    for (step, goal), shown in zip(games, found, strict=True):
        rules = Rules(lambda p, step=step: [(p[0] + step,), (p[0] * 2,)], lambda p, goal=goal: p[0] >= goal)
        lists = pupils_lists(rules, {s: (s,) for s in range(1, goal)})
        key = [lists["unlucky"][:1], lists["W2"][:2], lists["L2"][:1]]
        assert shown == [list(map(str, values)) or ["нет"] for values in key]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "school.example"},
        {"Origin": "http://school.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_only_the_page_itself_is_answered(client, headers):
    assert client.post("/jobs/tables", json={}, headers=headers).status_code == 403
    assert client.post("/jobs/tables", json={}, headers={"Origin": str(client.base_url).rstrip("/")}).status_code == 200


@pytest.mark.parametrize(("path", "size"), [("/jobs/solve", MOST_TEXT_BYTES), ("/uploads", MOST_UPLOAD_BYTES)])
def test_too_large_a_request_is_refused_before_it_is_read(client, path, size):
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port)
    connection.request("POST", path, headers={"Content-Length": str(size + 1)})
    assert connection.getresponse().status == 413
    connection.close()
    assert client.post(path, content=iter([b"{}"])).status_code == 411


def test_a_demo_is_never_a_path(client, tmp_path):
    (tmp_path / "t.toml").write_text('[game]\nmoves = ["-1"]\n[start]\nS = "1..3"', encoding="utf-8")
    assert words(client.job("solve", demo=str(tmp_path / "t.toml"))) == "Такого примера нет."
    assert (
        words(client.job("variants", family=str(tmp_path / "t.toml"), count=1, seed=1)) == "Такого семейства задач нет."
    )


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"text": "Список покупок: хлеб"}, "не нашлось правил игры"),
        ({"text": " "}, "текст пуст"),
        ({"text": "[game]\nmoves = [+1"}, "не читается как TOML"),
        ({"text": "[parameters]\nn = [1, 2]\n[game]\nmoves = ['-n']"}, "дайте каждому параметру одно значение"),
        (form(0, ("add", 1)), "Начальных позиций нет"),
        (form("", ("add", 1)), "Конец игры: укажите число"),
        ({"form": {"heaps": "9"}}, "поле не заполнено"),
        (form(9, ("down", 0)), "еление на ноль"),
    ],
)
def test_errors_are_said_in_russian(client, request_, said):
    reply = client.job("solve", **request_)
    assert reply["state"] == "failed" and said in words(reply)
    assert not re.search("[a-z]{4}|--", words(reply).replace("moves", ""))


def test_a_damaged_file_is_refused_in_russian(client):
    reply = client.job("solve", upload=client.upload("вариант.pdf", b"%PDF-1.4 cut short"))
    assert words(reply) == "Файл PDF повреждён. Скачайте или сохраните его заново."


def test_an_answer_that_is_not_exact_is_marked(client):
    text = '[game]\nmoves = ["+1", "*2"]\nend = "s >= 29"\n[start]\nS = "1..28"\n[questions]\n'
    shown = words(client.job("solve", text=text + '20 = { where = "wins_in(2)", answer = "only" }'))
    assert "Задание 20 неоднозначно" in shown and "Вопрос 20: " in shown


def test_a_chosen_reading_holds_for_a_correction_in_toml_too(client):
    solved = client.job("solve", text=NO_ROUNDING)
    toml = html.unescape(re.search(r'name="toml"[^>]*>([^<]*)', solved["html"])[1])
    shown = words(client.job("mend", tasks=solved["tasks"], task=solved["task"], toml=toml, settled={0: 1}))
    assert "разделить на 3 с округлением вверх" in shown and "Задание 19 точно 31" in shown


@pytest.mark.parametrize("step", [1, 2], ids=["untouched", "with another move changed"])
def test_a_reading_of_a_guard_is_chosen_in_the_form(client, step):
    text = STATEMENT.replace(MOVES, "добавить в кучу один камень или удвоить, если в куче станет не более 34")
    solved = client.job("solve", text=text)
    fields = TaskFields.of(model_of(tasks_in_text(text)[0].source.spec))
    fields.moves[0].do.amount = str(step)
    mended = client.job("mend", tasks=solved["tasks"], task=solved["task"], form=fields.model_dump(), settled={0: 1})
    # By the other reading the heap is measured before the move, so it can always be doubled.
    assert answers(mended) == answers(client.job("solve", text=STATEMENT.replace("один камень", f"{step} камня")))


def test_two_readings_of_one_move_go_together(client):
    moves = "добавить в кучу один камень или удвоить, если в куче станет не более 34. Удваивать можно один раз за игру"
    solved = client.job("solve", text=STATEMENT.replace(MOVES, moves))
    toml = html.unescape(re.search(r'name="toml"[^>]*>([^<]*)', solved["html"])[1])
    shown = words(client.job("mend", tasks=solved["tasks"], task=solved["task"], toml=toml, settled={0: 1, 1: 1}))
    assert "умножить на 2, если s ≤ 34 (1 раз за игру у каждого игрока)" in shown


def test_a_correction_applies_to_the_task_that_filled_its_form(client):
    text = '[game]\nmoves = ["+1", "s = s * s + 1"]\nend = "s >= 29"\n[start]\nS = "1..28"'
    solved = client.job("solve", text=text)
    fields = TaskFields.of(model_of(parse_spec(text))).model_dump()
    del fields["moves"][0]
    first, again = (client.job("mend", tasks=solved["tasks"], task=solved["task"], form=fields) for _ in range(2))
    assert again["state"] == "done" and words(again) == words(first)


def test_no_advice_of_the_command_line_is_shown():
    for code in ("reading.request", "reading.first_move_request", "explain.sheet_endless"):
        assert not re.search("[a-z]", sentence(Message(code)))


def test_a_question_with_a_name_is_not_marked_in_english(client):
    task = client.job("solve", demo="subtract-a-square")["task"]
    shown = words(client.job("strip", task=task))
    assert "2 L1 ответ" in shown and "losing" not in shown


def test_a_mistake_in_sql_is_pointed_at(client):
    reply = client.job("query", query="SELECT 1 FORM t")
    assert ">SELECT 1 FORM t\n              ^</pre>" in reply["html"]


def test_a_dropped_table_is_built_again(client, page_store):
    solved = client.job("solve", demo="demo-2022")
    page_store.drop(solved["table"])
    assert "Это позиция L1" in words(client.job("position", task=solved["task"], at="14"))
    assert "уже забыта" in words(client.job("position", task="unknown", at="14"))


def test_play_knows_of_draws_and_of_far_starts(client):
    task = client.job("solve", text='[game]\nmoves = ["pass", "+1"]\nend = "s >= 5"\n[start]\nS = "1..4"')["task"]
    assert "упущена ничья" in words(client.job("play", task=task, start="3", moves=[1]))
    assert "Такого хода здесь нет" in words(client.job("play", task=task, start="3", moves=[2]))
    task = client.job("solve", text='[game]\nmoves = ["-1..3"]\n[start]\nS = "1..4"')["task"]
    assert "1002 − 2 = 1000" in words(client.job("play", task=task, start="1002", side=1))


def test_a_task_solved_by_runs_is_seen_and_played(client):
    solved = client.job("solve", **form("10^15", ("add", 1), ("multiply", 2)))
    assert answers(solved) == [["250000000000000"], ["499999999999998"], ["499999999999997"]]
    task = solved["task"]
    assert "499999999999997 L2 №21 499999999999998 W2 №20 499999999999999 L1" in words(client.job("strip", task=task))
    assert "499999999999998 + 1 = 499999999999999" in words(
        client.job("play", task=task, start="499999999999998", side=1)
    )


def test_a_task_with_two_unknowns_has_a_strip_along_one_heap(client):
    task = client.job("solve", demo="kp-062")["task"]
    assert "Позиции (a, 9) по значениям a" in words(client.job("strip", task=task))


def test_sql_only_reads_and_sees_only_the_store(client, tmp_path):
    own, copy = tmp_path / "own.csv", tmp_path / "copy.csv"
    own.write_text("mark\nprivate\n", encoding="utf-8")
    for source, said in (("'{}'", "только сохранённые таблицы"), ("read_csv('{}')", "недоступна")):
        reply = client.job("query", query=f"FROM {source.format(own.as_posix())}")
        assert reply["state"] == "failed" and said in words(reply) and "private" not in words(reply)
    assert "только читать" in words(client.job("query", query=f"COPY (SELECT 1) TO '{copy.as_posix()}'"))
    assert not copy.exists()


def test_sql_offers_the_catalogue_on_an_empty_store_and_says_what_is_partial(client, short_catalogue):
    reply = client.job("tables")
    offered = reply["html"] + reply["relations"]
    assert "kp_050" in offered and "all_tasks" in offered and "unlucky" in offered
    assert "только S = 20.." in words(client.job("query", query="SET VARIABLE k = 1; FROM demo_2025.starts"))
    assert "185" in words(client.job("query", query="FROM demo_2025.wins_in(2)"))
    assert "[11, 20]" in words(client.job("query", query="SELECT q20 FROM all_tasks"))


def test_a_family_is_listed_by_its_games(client, page_store):
    family = "[parameters]\nn = '20..24'\n[game]\nmoves = ['+1', '*2']\nend = 's >= n'\n[start]\nS = '1..n-1'"
    heapbase.sweep(parse_spec(family), name="goals", answers_only=True, store=page_store.root)
    shown = words(client.job("tables", table="goals"))
    assert "игр: 5" in shown and "позиций: 0" not in shown


def test_the_page_s_own_wordings_stand_for_real_messages():
    for name, own in templates("page").items():
        if name.startswith("instead_"):
            _, topic, entry = name.split("_", 2)
            assert set(re.findall(r"{(\w+)", str(own))) <= set(re.findall(r"{(\w+)", templates(topic)[entry]["ru"]))


def test_sql_has_limits(client, monkeypatch):
    monkeypatch.setattr(sql_tab, "MOST_ROWS", 120)
    shown = words(client.job("query", query="FROM range(1000000000000)"))
    assert "из 120" in shown and "только его начало" in shown
    monkeypatch.setattr(sql_tab, "MEMORY_BYTES", 20_000_000)
    assert "не хватило" in words(client.job("query", query="SELECT len(list(range)) FROM range(50000000)"))
    monkeypatch.setattr(sql_tab, "SECONDS", 0.1)
    assert "слишком долго" in words(client.job("query", query=ENDLESS))


def test_a_long_job_shows_progress_blocks_nothing_and_can_be_cancelled(client, monkeypatch):
    def endless(entry, store, progress):
        while not threading.Event().wait(0.01):
            progress(Message("page.solving"), 1, 4)

    monkeypatch.setattr(open_task, "solve_entry", endless)
    reply = client.post("/jobs/solve", json={"demo": "demo-2021"}).json()
    assert "42" in words(client.job("query", query="SELECT 6 * 7"))
    reply = client.get(f"/jobs/{reply['id']}").json()
    assert (reply["state"], reply["stage"], reply["done"], reply["total"]) == ("running", "Решаю задачи", 1, 4)
    client.delete(f"/jobs/{reply['id']}")
    assert client.finish(reply) == {"state": "cancelled"}


@pytest.mark.parametrize(
    ("responses", "key", "said"),
    [
        ("ФИО;Вариант;19\nАня;1;5", None, "Загрузите архив"),
        ("ФИО;Вариант;19\nАня;1;5", b"PK\x03\x04 cut short", "Не удалось прочитать ключ"),
        ("ФИО;Вариант;19\nАня;1;5", b"no key here", "Не удалось прочитать ключ"),
        ("список покупок", b"variant;19\n1;5", "не найдены столбцы"),
        ("ФИО;Вариант;19\nАня;1;5", b"variant;19\n1;5", "Аня 1 ✓ 5 1"),
    ],
)
def test_uploads_are_read_or_refused(client, responses, key, said):
    upload = client.upload("k", key) if key else ""
    shown = words(client.job("marks", responses=client.upload("11А.csv", responses.encode()), upload=upload))
    assert said in shown and "heapbase-" not in shown


def test_the_requests_of_the_first_release_are_answered(client):
    exam = {"heaps": "a + b", "moves": "+1 *2", "sign": ">=", "goal": 77, "winner": "last", "first": 7, "low": 1}
    asked = {"where19": "unlucky()", "answer19": "min", "answer20": "smallest(2)", "answer21": "min"}
    solved = client.job("solve", form=exam | asked)
    assert answers(solved) == [["18"], ["31", "34"], ["30"]]
    chart = client.job("chart", task=solved["task"], ranges={"a": "7..8", "b": "30..31"})
    # By rows, from (7, 30).
    assert re.findall(r'class="code [^"]*">([^<]*)', chart["html"]) == ["L2", "W2", "W2", "L3"]
    assert 'id="map"' in client.job("chart", task=solved["task"])["html"]
    assert "30 L2 31 W2" in words(client.job("chart", task=solved["task"], ranges={"a": "7", "b": "30..31"}))
    assert client.job("position", task=solved["task"], at="7, 31")["fields"] == {"a": "7", "b": "31"}
    assert client.job("play", task=solved["task"], start="7, 40", side=1)["moves"] == [3]
    assert solved["table"] in client.job("tables", table=solved["table"])["example"]
    assert answers(client.job("solve", text=f"{NO_ROUNDING}\n\n{STATEMENT}", number=2))[0] == ["14"]
    files = {"responses": ("r.csv", "ФИО;Вариант;19\nАня;1;5".encode()), "key": ("key.csv", b"variant;19\n1;5")}
    assert "Аня 1 ✓ 5" in words(client.finish(client.post("/jobs/grade", files=files).json()))
    files["responses"] = ("r.csv", "список покупок".encode())
    assert client.finish(client.post("/jobs/grade", files=files).json())["state"] == "failed"


@pytest.mark.parametrize("text", [NO_MOVES, f"{NO_MOVES}\n\n{STATEMENT}"], ids=["alone", "first of two"])
def test_an_unread_statement_fails_a_script_but_opens_on_the_page(client, text):
    assert [client.job(name, text=text)["state"] for name in ("solve", "open")] == ["failed", "done"]


def test_a_taken_port_is_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert run.returncode == 2 and "cannot listen" in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_prints_a_loopback_address_and_stops_on_ctrl_c():
    command = [sys.executable, "-m", "heapbase", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert "Решить" in httpx.get(address, trust_env=False, timeout=60).text
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0 and "Traceback" not in server.stderr.read()
        finally:
            server.kill()
