"""Requests that the first release's page made and this one does not, so that a script which makes them still works."""

from typing import Literal

from pydantic import BaseModel

from heapbase.tasks import flags
from heapbase.teaching.plotting.chart import axes_of
from heapbase.web import marks, see_tab
from heapbase.web.jobs import Reply
from heapbase.web.workspace import NamedFile, Workspace
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import QuestionSpec, StartSpec, TaskSpec


class ExamForm(BaseModel):
    """The usual shapes of the exam. With no `high`, the range of S is open."""

    heaps: Literal["s", "a + b", "a * b"]
    moves: str
    sign: Literal[">=", "<="]
    goal: int
    winner: Literal["last", "other"]
    first: int | None = None
    low: int | None = None
    high: int | None = None
    where19: str
    answer19: str
    answer20: str
    answer21: str

    def spec(self) -> TaskSpec:
        start: StartSpec = {"S": f"{self.low or 0}..{'' if self.high is None else self.high}"}
        if self.heaps != "s":
            if self.first is None:
                raise InputError(Message("page.number_missing", place=Message("page.place_heap", number=1)))
            start["position"] = f"{self.first}, S"
        end, heaps = f"{self.heaps} {self.sign} {self.goal}", 1 if self.heaps == "s" else 2
        questions: dict[str, QuestionSpec | tuple[QuestionSpec, ...]] = {
            "19": QuestionSpec(self.where19, self.answer19),
            "20": QuestionSpec("wins_in(2)", self.answer20),
            "21": QuestionSpec("loses_in(2)", self.answer21),
        }
        return TaskSpec(
            game=flags.game_from_flags(self.moves, end, self.winner, heaps), start=start, questions=questions
        )


class ChartRequest(BaseModel):
    """Asks for a task's strip or map. `ranges` are such as "1..40", by the names of fields."""

    task: str
    ranges: dict[str, str] = {}


def show_chart(workspace: Workspace, request: ChartRequest, progress: Progress) -> Reply:
    """The strip, over the range that is given for the heap along it."""
    along = axes_of(workspace.tasks.get(request.task).task, {})[0]
    low, _, high = request.ranges.get(along, "").partition("..")
    return see_tab.show_strip(workspace, see_tab.StripRequest(task=request.task, low=low, high=high or low), progress)


def mark_files(
    workspace: Workspace, responses: NamedFile, key: NamedFile | None, made: str, progress: Progress
) -> Reply:
    """By the `key`, or else by the set that was `made` here."""
    request = marks.MarksRequest(responses=workspace.uploads.put([responses]))
    if key:
        request.upload = workspace.uploads.put([key])
    else:
        request.made = made
    return marks.mark_class(workspace, request, progress)
