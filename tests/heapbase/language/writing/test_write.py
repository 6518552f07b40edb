"""The command and its twin."""

import os
import subprocess
import sys

import pytest

import heapbase
from heapbase_builder.rules.spec import parse_spec

MEMBER = {"step": 2, "factor": 3, "goal": 59, "first": 5}


def test_the_command_prints_what_the_function_returns(cli):
    run = cli("write", "two-heaps", *(f"--range={name}={value}" for name, value in MEMBER.items()))
    assert (run.returncode, run.stdout) == (0, heapbase.write("two-heaps", MEMBER))
    assert "не меньше 59" in run.stdout and "1 ≤ S ≤ 53" in run.stdout


def test_a_written_file_solves_to_the_answers_of_its_task(cli, tmp_path):
    path = tmp_path / "задача.txt"
    assert cli("write", "demo-2021", "--out", path).stdout == ""
    assert path.read_text(encoding="utf-8") == heapbase.write("demo-2021") == heapbase.write(path)
    assert heapbase.solve(path).answers == {"19": [18], "20": [31, 34], "21": [30]}


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252"])
def test_text_redirected_on_windows_is_still_the_task(cli, encoding):
    command = [sys.executable, "-m", "heapbase", "write", "demo-2026"]
    data = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": encoding})
    (solved,) = cli("solve", "-", "--json", stdin=data.stdout).json
    assert solved["answers"] == {"19": [124], "20": [127, 128], "21": [132]}


def test_a_family_needs_a_value_for_each_parameter(cli):
    run = cli("write", "two-heaps", "--range", "goal=59")
    assert run.returncode == 2 and "--range step=1 --range factor=2 --range first=3" in run.stderr


def test_a_refusal_leaves_the_file_alone(cli, tmp_path):
    path = tmp_path / "task.txt"
    path.write_text("old", encoding="utf-8")
    run = cli("write", "kp-102", "--out", path)
    assert (run.returncode, path.read_text(encoding="utf-8")) == (2, "old") and "game.memory" in run.stderr


def test_a_statement_with_an_unread_question_is_not_rewritten_without_it(cli):
    text = heapbase.write("demo-2022") + "\nЗадание 22.\nНайдите значение S, при котором Петя огорчится.\n"
    run = cli("write", "-", stdin=text)
    assert (run.returncode, run.stdout) == (2, "") and "question 22" in run.stderr


def test_a_document_is_a_real_one(tmp_path):
    from docx import Document
    from pypdfium2 import PdfDocument

    for name in ("task.docx", "task.PDF"):
        heapbase.write("demo-2022", out=tmp_path / name)
    assert "Задание 21." in "".join(paragraph.text for paragraph in Document(tmp_path / "task.docx").paragraphs)
    assert "Задание 21." in PdfDocument((tmp_path / "task.PDF").read_bytes())[0].get_textpage().get_text_range()
    with pytest.raises(heapbase.InputError, match=r"must end in \.docx, \.pdf, \.txt"):
        heapbase.write("demo-2022", out=tmp_path / "task.doc")
    assert not (tmp_path / "task.doc").exists()


def test_a_member_whose_move_adds_a_sum():
    family = parse_spec('[parameters]\np = "1..3"\n[game]\nmoves = ["+p+1"]\nend = "s >= 20"\n[start]\nS = "1..19"')
    assert "добавить в кучу 3 камня" in heapbase.write(family, range="p=2")
