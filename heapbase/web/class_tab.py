"""Class: a set of variants as one archive."""

import io
import zipfile
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from heapbase.api.variants import variants
from heapbase.results import Source
from heapbase.tasks import catalogue
from heapbase.teaching.explaining import words
from heapbase.teaching.lesson.class_set import ClassSet
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout
from heapbase.teaching.lesson.own_tasks import own_set
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase.web.workspace import NamedFile, Workspace, scratch_folder
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

MOST_VARIANTS = 200


class ClassSetRequest(BaseModel):
    """A set from a `family` of the catalogue, from tasks "like" one `task`, or from one's "own" list of `tasks`."""

    source: Literal["family", "like", "own"] = "family"
    family: str = ""
    task: str = ""
    tasks: str = ""
    count: Annotated[int, Field(ge=1, le=MOST_VARIANTS)] = 30
    seed: Annotated[int, Field(ge=0, le=10**9)] = 0
    change_questions: bool = False
    saves_paper: bool = False


def make_set(workspace: Workspace, request: ClassSetRequest, progress: Progress) -> Reply:
    """The reply's `set` is the archive's token, for marking by."""
    archive = io.BytesIO()
    with scratch_folder() as scratch:
        folder = scratch / "set"
        made = _write_set(workspace, request, folder, progress)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            for path in sorted(folder.rglob("*")):
                packed.write(path, path.relative_to(folder))
    token = workspace.sets.put(NamedFile(f"Варианты {made.code}.zip", archive.getvalue()))
    key = {one.number: {name: words.runs(answer) for name, answer in one.answers.items()} for one in made.variants}
    questions = list(dict.fromkeys(name for answers in key.values() for name in answers))
    html = render("set.html", made=made, key=key, asked=questions, link=f"/sets/{token}")
    return {"html": html, "set": token, "code": made.code}


def _write_set(workspace: Workspace, request: ClassSetRequest, folder: Path, progress: Progress) -> ClassSet:
    layout = PageLayout(per_page=2 if request.saves_paper else 1, compact=request.saves_paper)
    if request.source == "own":
        if not request.tasks:
            raise InputError(Message("page.no_own_tasks"))
        entries = [opened.entry for opened in workspace.listed(request.tasks)]
        target = NewFolder(folder, workspace.store, force=False)
        return own_set(entries, target, layout=layout, mark_inexact=True, progress=progress)
    return variants(
        _pattern(workspace, request),
        count=request.count,
        seed=request.seed,
        catch=True,
        change_questions=request.change_questions,
        per_page=layout.per_page,
        compact=layout.compact,
        out=folder,
        store=workspace.store.root,
        progress=progress,
    )


def _pattern(workspace: Workspace, request: ClassSetRequest) -> Source | Path:
    """The task or the family that the variants are like."""
    if request.source == "like":
        if not request.task:
            raise InputError(Message("page.no_own_tasks"))
        return workspace.tasks.get(request.task).entry.source
    if (family := catalogue.entries("families").get(request.family)) is None:
        raise InputError(Message("page.no_such_family"))
    return family
