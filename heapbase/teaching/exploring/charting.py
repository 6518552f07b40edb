"""A chart of answers against a parameter, as a picture and as a table in text."""

from dataclasses import dataclass
from itertools import cycle, groupby
from textwrap import shorten, wrap
from typing import TYPE_CHECKING, Any

from heapbase.documents.figures import FAINT, INK, PictureFormat, render
from heapbase.language.writing.brief import contrasted, plot_title
from heapbase.teaching.exploring.series import AnswerSeries
from heapbase.teaching.lesson.members import SweptFamily
from heapbase_builder.messages import Language, Message, worded
from heapbase_builder.rules.choices import choices_of, with_choices
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.task import model_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Questions differ in mark as well as in colour, so they can be told apart in grey.
_MARKS = (("#10305c", "o"), ("#e07b00", "^"), ("#2f9e8f", "s"), ("#b0356e", "D"), ("#6b6f76", "v"))
# In inches.
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _HEAD, _FOOT, _KEY_ROW = 7.2, 3.8, 0.75, 0.25, 0.7, 0.6, 0.22
_TITLE_ROW, _TICK_ROW = 0.2, 0.14
_KEY_SIGNS, _AXIS_SIGNS = 84, 80


@dataclass(frozen=True)
class AnswerChart:
    """The answers of a series. `labels` has a text for each of its values, if they are moves or options."""

    series: AnswerSeries
    title: str
    subtitle: str
    labels: dict[int | str, str]
    language: Language

    def text(self) -> str:
        """A row for each run of members with the same answers, and then the formulas."""
        series = self.series
        rows = [[self._axis_name(), *series.answers]]
        for (_, cells), run in groupby(enumerate(series.values), key=lambda pair: self._row_key(*pair)):
            values = [value for _, value in run]
            first = self.labels.get(values[0], str(values[0]))
            rows.append([first if len(values) == 1 else f"{first}..{values[-1]}", *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]
        notes = [f"? {self._worded(Message('exploring.inexact'))}"] if series.inexact else []
        for question in series.answers:
            notes += self._formula_lines(question)
        lines = [self.title, self.subtitle, "", *table, *(["", *notes] if notes else [])]
        return "\n".join(line.rstrip() for line in lines) + "\n"

    def _row_key(self, place: int, value: int | str) -> tuple[int | str, list[str]]:
        """Equal for the members of one row: consecutive numbers with the same answers."""
        cells = []
        for question, by_value in self.series.answers.items():
            cell = shorten(" ".join(map(str, by_value[value])), 40, placeholder=" …") or "—"
            cells.append(f"{cell} ?" if (question, value) in self.series.inexact else cell)
        return value - place if isinstance(value, int) else value, cells

    def _worded(self, message: Message) -> str:
        return worded(message, self.language)

    def _axis_name(self) -> str:
        return self._worded(Message("exploring.rules")) if self.labels else self.series.parameter

    def _tick_lines(self) -> list[list[str]]:
        return [wrap(label, max(_AXIS_SIGNS // len(self.labels), 6)) for label in self.labels.values()]

    def _formula_lines(self, question: str) -> list[str]:
        if (formula := self.series.formula(question)) is None:
            return []
        first, *rest = formula.texts(self.series.parameter)
        checked, indent = f"({self._worded(self.series.checked_text(formula))})", " " * (len(question) + 2)
        if not rest and len(first + checked) < _KEY_SIGNS - 10:
            return [f"{question}: {first}   {checked}"]
        return [f"{question}: {first}", *(indent + line for line in (*rest, checked))]

    def picture(self, kind: PictureFormat) -> bytes:
        key: list[tuple[dict[str, Any] | None, str]] = []
        for question, mark in self._marks().items():
            first, *rest = (
                part for line in self._formula_lines(question) or [question] for part in wrap(line, _KEY_SIGNS)
            )
            key += [(mark, first), *((None, line) for line in rest)]
        if self.series.inexact:
            key.append(({"color": FAINT, "marker": "o", "mfc": "none"}, self._worded(Message("exploring.inexact"))))
        key_height = len(key) * _KEY_ROW + 0.15
        heading = wrap(self.title, 65, max_lines=4, placeholder="…")
        head = _HEAD + (len(heading) - 1) * _TITLE_ROW
        foot = _FOOT + (max(map(len, self._tick_lines()), default=1) - 1) * _TICK_ROW
        height, room = head + _HEIGHT + foot + key_height, _WIDTH - _LEFT - _RIGHT

        def draw(figure: "Figure") -> None:
            from matplotlib.lines import Line2D

            inches = figure.dpi_scale_trans
            for row, line in enumerate(heading):
                up = height - 0.3 - row * _TITLE_ROW
                figure.text(_LEFT, up, line, size=11, weight="bold", color=INK, transform=inches)
            figure.text(_LEFT, height - head + 0.17, self.subtitle, size=8.5, color=FAINT, transform=inches)
            self._draw_answers(
                figure.add_axes((_LEFT / _WIDTH, (key_height + foot) / height, room / _WIDTH, _HEIGHT / height))
            )
            for row, (mark, line) in enumerate(key):
                up = key_height - (row + 0.3) * _KEY_ROW
                if mark:
                    figure.add_artist(Line2D([_LEFT + 0.05], [up], ls="", ms=5, transform=inches, **mark))
                left = _LEFT + (0.2 if mark else 0.44)
                figure.text(left, up, line.strip(), size=9, color=INK, va="center", transform=inches)

        return render(draw, _WIDTH, height, kind)

    def _marks(self) -> dict[str, dict[str, Any]]:
        marks = zip(self.series.answers, cycle(_MARKS))
        return {question: {"color": colour, "marker": marker} for question, (colour, marker) in marks}

    def _draw_answers(self, axes: "Axes") -> None:
        from matplotlib.ticker import MaxNLocator

        series, marks = self.series, self._marks()
        size = max(2.0, min(6.0, 330 / len(series.values)))
        for place, (question, mark) in enumerate(marks.items()):
            # Over a move or an option the questions stand side by side, since their answers are often close.
            shift = 0.12 * (place - (len(marks) - 1) / 2)
            exact, inexact = list[tuple[float, int]](), list[tuple[float, int]]()
            for column, value in enumerate(series.values):
                answer = series.answers[question][value]
                across = column + shift if isinstance(value, str) else value
                (inexact if (question, value) in series.inexact else exact).extend((across, up) for up in answer)
            for points, fill in ((exact, mark["color"]), (inexact, "none")):
                axes.plot([x for x, _ in points], [y for _, y in points], ls="", ms=size, mew=0.6, mfc=fill, **mark)
        axes.ticklabel_format(useOffset=False, style="plain")
        if self.labels:
            axes.set_xticks(range(len(series.values)), ["\n".join(lines) for lines in self._tick_lines()])
            axes.set_xlim(-0.5, len(series.values) - 0.5)
        for axis in (axes.yaxis,) if self.labels else (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.set_xlabel(self._axis_name(), color=INK, style="italic", labelpad=3)
        axes.set_ylabel(self._worded(Message("exploring.answer")), color=INK, size=9)
        axes.grid(color="#e6e9ee", lw=0.6)
        axes.tick_params(labelsize=8, colors=FAINT, length=2)
        for spine in axes.spines.values():
            spine.set_color("#c5cad3")


def answer_chart(series: AnswerSeries, family: SweptFamily, language: Language) -> AnswerChart:
    """The chart of a series, with its moves and options in words. In English they stand as the task file has them."""
    choices = choices_of(family.spec)

    def model_at(value: int | str) -> TaskModel:
        member = series.fixed | {series.parameter: value}
        return model_of(with_choices(family.spec, {name.lower(): str(text) for name, text in member.items()}))

    # A title that states the rules leaves only the numbers to say.
    fixed = {name: value for name, value in series.fixed.items() if name.lower() not in choices}
    about, labels = Message("exploring.subtitle_rules"), {}
    if series.parameter.lower() not in choices:
        title = plot_title(model_at(series.values[0]), language)
        about = Message("exploring.subtitle", name=series.parameter)
    elif language is Language.RUSSIAN:
        title, texts = contrasted([model_at(value) for value in series.values])
        labels = dict(zip(series.values, texts, strict=True))
    else:
        title, fixed = family.spec.title or family.name, series.fixed
        labels = {value: f"{series.parameter} = {value}" for value in series.values}
    subtitle = "; ".join([worded(about, language), *(f"{name} = {value}" for name, value in fixed.items())])
    return AnswerChart(series, title, subtitle, labels, language)
