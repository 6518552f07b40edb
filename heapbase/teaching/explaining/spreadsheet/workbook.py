"""A task's spreadsheet as an XLSX file: a sheet with the numbers to change and the answers, and one of positions."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from heapbase.documents.layout import printable
from heapbase.language.morphology import capital
from heapbase.language.writing.summary import question_text, question_title, summarize
from heapbase.results import Solution
from heapbase.teaching.explaining.formulas import cell_value
from heapbase.teaching.explaining.lines import LetterPosition
from heapbase.teaching.explaining.spreadsheet.columns import ROW, SIZE
from heapbase.teaching.explaining.spreadsheet.plan import SheetPlan, plan_sheets
from heapbase.teaching.plotting.board import GAME_OVER
from heapbase.teaching.plotting.legend import LOOKS
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import Expr, Name, Op, names
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.task import Part, Task

TASK_SHEET, POSITIONS_SHEET = "Задача", "Позиции"
NO_VALUES, TOO_FEW_ROWS = "нет", "не хватает строк"
MAY_LACK_ROWS = "При таких числах строк может не хватить: протяните их вниз."
_HEAD_ROWS, _LAST_ROW = 2, 65_536
_TEXT_WIDTH, _ANSWER_WIDTH, _COLUMN_WIDTH, _LINE_HEIGHT = 70, 22, 11, 15
_TOTALS = {PickKind.MIN: "MIN", PickKind.MAX: "MAX", PickKind.COUNT: "COUNT", PickKind.SUM: "SUM"}
_HOW_IT_WORKS = (
    f"На листе «{POSITIONS_SHEET}» каждая строка — одно значение {{letter}}, а каждый столбец — один шаг разметки. Шаг"
    " повторяет оценки предыдущего и добавляет новые: W — если есть ход в позицию L, и L — если все ходы ведут в W."
    " Цифра показывает, сколько ходов нужно победителю.",
    "Оценку позиции после хода формула находит функциями ПОИСКПОЗ и ИНДЕКС. Если ход меняет не только {letter}, она"
    " смотрит в столбцы той позиции, которая получится: они стоят правее столбцов с заданиями.",
    "Если новым числам нужно больше строк, выделите две последние строки листа и протяните их вниз.",
)


def has_spreadsheet(task: Task) -> bool:
    """Whether the task, with all its questions, can be solved in a spreadsheet."""
    try:
        plan_sheets(task, list(task.questions))
    except InputError:
        return False
    return True


def method_spreadsheet(task: Task, solution: Solution, questions: Sequence[str]) -> bytes:
    """Each formula is saved with its value, since a preview or Excel's protected view computes nothing."""
    plans, stream = plan_sheets(task, questions), io.BytesIO()
    sheets = {
        f"{POSITIONS_SHEET}_{number}" if number > 1 else POSITIONS_SHEET: plan for number, plan in enumerate(plans, 1)
    }
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        _TaskSheet(book, sheets).write(task, solution, questions)
        for name, plan in sheets.items():
            _write_positions(book, name, plan)
    return stream.getvalue()


class _TaskSheet:
    """Written from the top down: a text on the left, and its number, if any, on the right."""

    def __init__(self, book: Any, sheets: dict[str, SheetPlan]) -> None:
        self._book, self._sheets, self._row = book, sheets, 0
        self._settings = list(sheets[POSITIONS_SHEET].rules.settings.values())
        self._page = book.add_worksheet(TASK_SHEET)
        self._prose = book.add_format({"text_wrap": True, "valign": "vcenter"})
        self._heading = book.add_format({"bold": True, "font_size": 13})
        self._number = {"border": 1, "align": "center", "valign": "vcenter", "bold": True, "text_wrap": True}
        self._page.set_column(0, 0, _TEXT_WIDTH)
        self._page.set_column(1, 1, _ANSWER_WIDTH)
        self._page.hide_gridlines(2)
        self._page.fit_to_pages(1, 0)

    def write(self, task: Task, solution: Solution, questions: Sequence[str]) -> None:
        self._section("Исходная задача")
        for line in summarize(task.model).rules:
            self._line(line)
        self._write_settings()
        self._write_answers(task, solution, questions)
        self._write_reach()
        self._section("Как это устроено")
        for paragraph in _HOW_IT_WORKS:
            self._line(paragraph.format(letter=self._sheets[POSITIONS_SHEET].play.letter))

    def _section(self, title: str) -> None:
        row = self._row + 1 if self._row else 0
        self._page.write_string(row, 0, title, self._heading)
        self._row = row + 1

    def _line(self, text: str) -> int:
        """Returns its row."""
        self._page.write_string(self._row, 0, printable(text), self._prose)
        self._page.set_row(self._row, 3 + _LINE_HEIGHT * (1 + len(text) // (_TEXT_WIDTH - 5)))
        self._row += 1
        return self._row - 1

    def _write_settings(self) -> None:
        if self._settings:
            self._section("Измените жёлтые числа, и всё пересчитается")
        style = self._book.add_format(self._number | {"bg_color": "#FFF0B3"})
        for setting in self._settings:
            row = self._line(setting.title)
            self._page.write_number(row, 1, setting.value, style)
            self._book.define_name(setting.name, f"={TASK_SHEET}!$B${row + 1}")

    def _write_answers(self, task: Task, solution: Solution, questions: Sequence[str]) -> None:
        style = self._book.add_format(self._number | {"bg_color": "#DDF0DD"})
        formulas = {
            name: _answer_formula(part, sheet, place)
            for sheet, plan in self._sheets.items()
            for (name, part), place in zip(plan.parts.items(), plan.formulas.question_places, strict=True)
        }
        self._section("Ответы")
        for name in questions:
            if name not in formulas:
                self._line(f"{question_title(name)}: формулами этой таблицы не решается.")
                continue
            doubt = "" if solution.status[name] == "exact" else " Ответ не точен: см. решение."
            row = self._line(f"{question_title(name)}. {capital(question_text(task.model, name))}.{doubt}")
            answer = solution.answers[name]
            saved = answer[0] if len(answer) == 1 else " ".join(map(str, answer)) or NO_VALUES
            self._page.write_formula(row, 1, formulas[name], style, saved)

    def _write_reach(self) -> None:
        """Which values have a row, and a warning that appears when the settings outgrow them."""
        for sheet, plan in self._sheets.items():
            row = self._line(f"Ответы ищутся только среди значений {plan.play.letter} на листе «{sheet}»:")
            formula, saved = f'="от "&MIN({sheet}!A:A)&" до "&MAX({sheet}!A:A)', f"от {plan.rows[0]} до {plan.rows[-1]}"
            self._page.write_formula(row, 1, formula, self._book.add_format({"align": "center"}), saved)
        if self._settings and any(plan.has_starts_beyond_rows for plan in self._sheets.values()):
            outgrown = ",".join(f"{setting.name}>{setting.most}" for setting in self._settings)
            style = self._book.add_format({"bold": True, "font_color": "#B00020"})
            self._page.write_formula(self._line(""), 0, f'=IF(OR({outgrown}),"{MAY_LACK_ROWS}"," ")', style, " ")


def _answer_formula(part: Part, sheet: str, place: int) -> str:
    """A position that the rows lack is an error in the column, and then no answer is given."""
    letter = xl_col_to_name(place)
    fits = f"{sheet}!{letter}{_HEAD_ROWS + 1}:{letter}{_LAST_ROW}"
    answer = '&" "&'.join(_pick_formula(pick, fits, descending=part.descending) for pick in part.picks)
    if not {pick.kind for pick in part.picks} <= {PickKind.COUNT, PickKind.SUM}:
        answer = f'IF(COUNT({fits})=0,"{NO_VALUES}",{answer})'
    return f'=IF(ISERROR(SUM({fits})),"{TOO_FEW_ROWS}",{answer})'


def _pick_formula(pick: Pick, fits: str, *, descending: bool) -> str:
    if pick.kind in _TOTALS:
        return f"{_TOTALS[pick.kind]}({fits})"
    if pick.kind is PickKind.ALL:
        return f'_xlfn.TEXTJOIN(" ",TRUE,{fits})'
    function, ranks = "SMALL", range(1, pick.count + 1)
    if pick.kind is PickKind.LARGEST:
        function, ranks = "LARGE", ranks[::-1]
    if descending:
        ranks = ranks[::-1]
    values = '&" "&'.join(f'IFERROR({function}({fits},{rank}),"")' for rank in ranks)
    more = f'&IF(COUNT({fits})>{pick.count}," и другие","")' if pick.kind is PickKind.EXACTLY else ""
    return f"TRIM({values}){more}"


def _write_positions(book: Any, name: str, plan: SheetPlan) -> None:
    page, formulas = book.add_worksheet(name), plan.formulas
    head = book.add_format(
        {"bold": True, "border": 1, "bg_color": "#EEEEEE", "align": "center", "valign": "vcenter", "text_wrap": True}
    )
    centred = book.add_format({"align": "center"})

    def write_column(place: int, title: str, formula: str, saved: dict[int, Any]) -> None:
        page.write_string(1, place, printable(title), head)
        for row, size in enumerate(plan.rows, _HEAD_ROWS):
            page.write_formula(row, place, formula.replace(ROW, str(row + 1)), centred, saved.get(size, ""))

    page.write_string(0, 0, "Позиция", head)
    page.write_string(1, 0, plan.play.letter, head)
    page.write_column(_HEAD_ROWS, 0, plan.rows, book.add_format({"align": "center", "bold": True}))
    titles = {column: _line_title(plan, column.line) for column in formulas.places}
    for column, place in formulas.places.items():
        formula, saved = titles[column]
        page.write_formula(0, place, formula, head, saved)
        write_column(place, f"Шаг {column.stage.code}", formulas.steps[column], plan.marks(column))
    asked = zip(plan.parts, formulas.question_places, formulas.questions, plan.fitting, strict=True)
    for question, place, formula, fitting in asked:
        page.write_string(0, place, "Подходит", head)
        write_column(place, question_title(question), formula, {size: size for size in plan.values(fitting)})
    last = max(*formulas.places.values(), *formulas.question_places)
    page.set_column(0, last, _COLUMN_WIDTH)
    page.set_row(0, 3 * _LINE_HEIGHT if any(len(saved) > _COLUMN_WIDTH for _, saved in titles.values()) else None)
    page.freeze_panes(_HEAD_ROWS, 1)
    _colour_classes(book, page, (_HEAD_ROWS, 1, _HEAD_ROWS + len(plan.rows) - 1, last))


def _line_title(plan: SheetPlan, line: LetterPosition) -> tuple[str, str]:
    """A formula that gives «(8, S)», and what it gives now. With memory, the moves that lead there are numbered too."""
    game = plan.play.game
    heaps = [line[game.names.index(name)] for name in game.named("heap", "number")]
    path = ", ".join(map(str, plan.formulas.paths[line])) if game.named("memory") else ""
    after = f" после {'ходов' if ',' in path else 'хода'} {path}" if path else ""

    def title(number: Callable[[Expr], str]) -> str:
        text = ", ".join(cell_value(_lettered(heap, plan.play.letter, number)) for heap in heaps)
        return (f"({text})" if len(heaps) > 1 else text) + after

    live = title(lambda number: f'"&({cell_value(number)})&"')
    return f'="{live}"', title(lambda number: cell_value(plan.rules.in_numbers(number)))


def _lettered(expr: Expr, letter: str, number: Callable[[Expr], str]) -> Expr:
    """With the letter for the row's size, and a text for each part that does not depend on it."""
    if isinstance(expr, Op) and SIZE.name in names(expr):
        return Op(expr.op, tuple(_lettered(arg, letter, number) for arg in expr.args))
    return Name(letter if expr == SIZE else number(expr))


def _colour_classes(book: Any, page: Any, area: tuple[int, int, int, int]) -> None:
    colours = {code: (LOOKS[code].colour, LOOKS[code].ink) for code in ("W1", "L1", "W2", "L2", "W", "L")}
    for code, (paper, ink) in (colours | {GAME_OVER: ("#FFFFFF", "#98A2B3")}).items():
        style = book.add_format({"bg_color": paper, "font_color": ink})
        rule = {"type": "text", "criteria": "begins with", "value": code, "format": style, "stop_if_true": True}
        page.conditional_format(*area, rule)
