"""Encodings, and replacing a file that another program holds."""

import errno
from pathlib import Path

import pytest

from heapbase.files import decode_text, replacing
from heapbase_builder import renaming
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Language, worded

TEXTS = ["Перед игроками лежит куча камней, её ведёт Петя.", "ФИО;Вариант;19\nЯшин;1;5", "Ваня"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866"])
def test_encodings(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("printed", ["utf-8", "cp1251"])
@pytest.mark.parametrize("saved", ["utf-16", "utf-8-sig"])
def test_what_powershell_redirected(text, printed, saved):
    assert decode_text(text.encode(printed).decode("cp866").encode(saved)) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("┌──────┐\n│ сорт │", "utf-16"), ("a – «b»", "cp1251"), ("ИВАНОВ;баба", "cp1251")]
)
def test_sound_text_is_left_alone(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def hold(monkeypatch, times):
    replace, refusals = Path.replace, iter(range(times))

    def held(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(renaming.time, "sleep", lambda _: None)


def test_a_held_file_is_replaced_once_it_is_free(tmp_path, monkeypatch):
    hold(monkeypatch, 3)
    with replacing(tmp_path / "key.csv") as partial:
        partial.write_text("new")
    assert (tmp_path / "key.csv").read_text() == "new"


def test_a_file_that_stays_held_is_kept(tmp_path, monkeypatch):
    (tmp_path / "key.csv").write_text("old")
    hold(monkeypatch, 100)
    with pytest.raises(HeapbaseError, match="another program"), replacing(tmp_path / "key.csv") as partial:
        partial.write_text("new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_system_s_reason_is_said_in_the_user_s_language(tmp_path):
    with pytest.raises(HeapbaseError, match="No space left") as refusal, replacing(tmp_path / "key.csv"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert worded(refusal.value, Language.RUSSIAN).endswith("на диске нет места")
