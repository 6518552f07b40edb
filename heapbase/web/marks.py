"""Class: marks for uploaded responses, with a choice of columns where they are in doubt."""

import io
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from heapbase.api.grade import grade
from heapbase.results import Columns
from heapbase.teaching.grading.answer_key import read_key
from heapbase.teaching.grading.columns import ColumnsError
from heapbase.teaching.grading.grades import WrongKeyError
from heapbase.teaching.lesson.key import KEY_FILE, RECORD_FILE
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase.web.wording import in_russian, sentence
from heapbase.web.workspace import NamedFile, Workspace, scratch_folder
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

_MOST_KEY_BYTES = 5_000_000
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
# The letters of the columns that one thing is read from; those left empty count for nothing.
Letters = dict[int, str]


class ColumnFields(BaseModel):
    """The columns that the teacher names. `answers` are keyed by the places of the key's questions."""

    pupil: Letters = {}
    variant: Letters = {}
    answers: dict[int, Letters] = {}

    def columns(self, questions: tuple[str, ...]) -> Columns:
        answers = {name: _chosen(self.answers.get(place, {})) for place, name in enumerate(questions)}
        return Columns(pupil=_chosen(self.pupil), variant=_chosen(self.variant), answers=answers)


def _chosen(letters: Letters) -> list[str]:
    return [letter for letter in letters.values() if letter]


class MarksRequest(BaseModel):
    """Tokens: of the uploaded `responses`, and of the key, which is a set that was `made` here or an `upload`."""

    responses: str
    made: str = ""
    upload: str = ""
    columns: ColumnFields = ColumnFields()
    trust_key: bool = False


def mark_class(workspace: Workspace, request: MarksRequest, progress: Progress) -> Reply:
    """Mark the uploaded responses by a class set made on the page, or by an uploaded key."""
    if not (request.made or request.upload):
        raise InputError(Message("page.no_key"))
    key = workspace.sets.get(request.made) if request.made else workspace.uploads.get(request.upload)[0]
    responses = workspace.uploads.get(request.responses)[0]
    with scratch_folder() as folder:
        key_path, path = _saved_key(key, folder), _saved(responses, folder / "responses-uploaded")

        def told(error: InputError) -> str:
            return in_russian(error).replace(str(path), responses.name).replace(str(key_path), key.name)

        try:
            questions = read_key(key_path).questions
        except InputError as error:
            raise InputError(Message("page.unread_key", problem=told(error))) from None
        columns = request.columns.columns(questions)
        shown = {"asked": questions, "columns": columns}
        try:
            grades = grade(key_path, path, columns=columns, trust_key=request.trust_key)
        except ColumnsError as error:
            return {"html": render("marks_doubt.html", problem=sentence(told(error)), titles=error.titles, **shown)}
        except WrongKeyError as error:
            return {"html": render("marks_doubt.html", problem=sentence(told(error)), titles=None, **shown)}
        except InputError as error:
            raise InputError(Message("page.unread_responses", problem=told(error))) from None
        link = workspace.offer("Оценки.xlsx", grades.file.read_bytes())["download"]
    html = render("marks.html", grades=grades, link=link, key=key, responses=responses, **shown)
    return {"html": html, "marked": True}


def _saved(file: NamedFile, stem: Path) -> Path:
    """Nothing of an uploaded name but its extension reaches the disk."""
    suffix = re.search(r"\.[A-Za-z]{1,5}$", file.name)
    path = stem.with_suffix(suffix[0] if suffix else "")
    path.write_bytes(file.data)
    return path


def _saved_key(key: NamedFile, folder: Path) -> Path:
    """A set's archive gives its key and its record of slips. Any other file, a workbook too, is the key itself."""
    try:
        with zipfile.ZipFile(io.BytesIO(key.data)) as archive:
            for name in (KEY_FILE, RECORD_FILE):
                found = [one for one in archive.infolist() if PurePosixPath(one.filename).name == name]
                if len(found) > 1:
                    raise InputError(Message("page.several_sets"))
                if found and found[0].file_size <= _MOST_KEY_BYTES:
                    with archive.open(found[0]) as packed:
                        (folder / name).write_bytes(packed.read(_MOST_KEY_BYTES))
    except _ARCHIVE_ERRORS:
        (folder / KEY_FILE).unlink(missing_ok=True)
    return folder / KEY_FILE if (folder / KEY_FILE).exists() else _saved(key, folder / "key")
