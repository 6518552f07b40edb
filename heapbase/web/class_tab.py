"""Class: a set of variants as one archive, and marks for the responses."""

import io
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import BaseModel, Field

from heapbase.api.grade import grade
from heapbase.api.variants import variants
from heapbase.tasks import catalogue
from heapbase.teaching.lesson.key import KEY_FILE, RECORD_FILE
from heapbase.web.desk import Desk, Download
from heapbase.web.jobs import Reply
from heapbase.web.messages import PageError, warning_text
from heapbase.web.rendering import render
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress

MOST_VARIANTS = 200
_MOST_KEY_BYTES = 5_000_000
_NO_KEY = "Не удалось прочитать ключ. Нужен архив, скачанный здесь, или файл key.csv из него."


class VariantsRequest(BaseModel):
    family: str
    count: Annotated[int, Field(ge=1, le=MOST_VARIANTS)]
    seed: Annotated[int, Field(ge=0, le=10**9)]


def make_set(desk: Desk, request: VariantsRequest, progress: Progress) -> Reply:
    if (family := catalogue.entries("families").get(request.family)) is None:
        raise PageError("Такого семейства задач нет.")
    archive = io.BytesIO()
    with TemporaryDirectory(prefix="heapbase-") as temporary:
        folder = Path(temporary) / "set"
        made = variants(
            family, count=request.count, seed=request.seed, out=folder, store=desk.store.root, progress=progress
        )
        key = {variant.number: variant.answers for variant in made.variants}
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            for path in sorted(folder.rglob("*")):
                packed.write(path, path.relative_to(folder))
    token = desk.sets.put(Download(f"Варианты {request.family} {request.seed}.zip", archive.getvalue()))
    warnings = [(warning_text(notice), notice.message) for notice in made.warnings]
    html = render("set.html", warnings=warnings, seed=request.seed, key=key, link=f"/sets/{token}")
    return {"html": html, "set": token}


def grade_class(desk: Desk, responses: Download, key: Download | None, made: str, progress: Progress) -> Reply:
    """By the uploaded `key` (an archive or key.csv), or else by the set that was `made` here."""
    if key is None and not made:
        raise PageError("Загрузите архив с набором, по которому писали работу, или его файл key.csv.")
    key = key or desk.sets.get(made)
    with TemporaryDirectory(prefix="heapbase-") as temporary:
        folder = Path(temporary)
        # Nothing of an uploaded name but its extension reaches the disk.
        suffix = re.search(r"\.[A-Za-z]{1,5}$", responses.name)
        path = folder / f"uploaded{suffix[0] if suffix else ''}"
        path.write_bytes(responses.data)
        _unpack_key(key, folder)
        try:
            grades = grade(folder, path)
        except InputError as error:
            detail = str(error).replace(str(path), responses.name).replace(str(folder / KEY_FILE), KEY_FILE)
            advice = "Не удалось прочитать ответы. Нужна таблица XLSX или CSV со столбцами ФИО, Вариант, 19, 20, 21."
            raise PageError(_NO_KEY if str(folder / KEY_FILE) in str(error) else advice, detail) from None
        link = desk.offer("Оценки.xlsx", grades.file.read_bytes())["download"]
    return {"html": render("marks.html", grades=grades, link=link, key_name=key.name)}


def _unpack_key(key: Download, folder: Path) -> None:
    if not key.data.startswith(b"PK\x03\x04"):
        (folder / KEY_FILE).write_bytes(key.data)
        return
    try:
        with zipfile.ZipFile(io.BytesIO(key.data)) as archive:
            for name in (KEY_FILE, RECORD_FILE):
                found = [one for one in archive.infolist() if PurePosixPath(one.filename).name == name]
                if len(found) > 1:
                    raise PageError("В архиве несколько наборов. Загрузите архив одного набора или его key.csv.")
                if found and found[0].file_size <= _MOST_KEY_BYTES:
                    with archive.open(found[0]) as packed:
                        (folder / name).write_bytes(packed.read(_MOST_KEY_BYTES))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PageError(_NO_KEY, str(error)) from None
    if not (folder / KEY_FILE).exists():
        raise PageError(_NO_KEY)
