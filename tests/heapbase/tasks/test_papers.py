"""Whole exam papers, pasted or printed to PDF in the ways that publishers set them."""

import io
import json
import re
import unicodedata
from functools import cache

import pypdf
import pytest
import typst
from PIL import Image

import heapbase
from heapbase.tasks import sources
from heapbase.tasks.documents import file_text
from heapbase.tasks.formats import pdf
from heapbase.tasks.papers import paper_contents
from heapbase_builder.errors import InputError, LimitError
from tests.heapbase.language.reading.samples import EXAM, read_one

RULES, *QUESTIONS = re.split(r"Задание \d\d\. ", EXAM.replace("выиграть\n", "выиграть "))
OTHER_TASKS = {
    8: "Петя составляет слова из пяти букв, а Ваня считает их по очереди. Сколько слов может составить Петя?",
    18: "Робот за один ход выполняет одну из двух команд и собирает камни. Определите, сколько камней он соберёт.",
    22: "Процессы выполняются параллельно или один за другим. Определите, за какое время завершатся они все.",
    23: "У исполнителя есть две команды:\n1. Прибавить 1\n2. Умножить на 2\nСколько программ переводят число 1 в 20?",
    26: "Игроки турнира набирают очки, и победителем становится лучший. Найдите по файлу результат победителя.",
}


def tasks(goal=47):
    game = {19: RULES.replace("47", str(goal)) + QUESTIONS[0], 20: QUESTIONS[1], 21: QUESTIONS[2]}
    return {number: text.strip() for number, text in sorted((OTHER_TASKS | game).items())}


def assert_games(data, *goals):
    entries = sources.parse(data)
    assert [entry.source.spec for entry in entries] == [read_one(EXAM.replace("47", str(goal))).spec for goal in goals]
    assert not any(entry.source.doubts for entry in entries)
    return entries


def pasted(template, goal=47):
    return "\n".join(template.format(number=number, text=text) for number, text in tasks(goal).items())


@pytest.mark.parametrize(
    "template",
    [
        "{number}. {text}",
        "{number}\n{text}\nОтвет: ________.",
        "Задание №{number}\n{text}\n© 2026 Школа № 5",
        "{text}\nОтвет: ________.",
        "7. Тип {number} № 31415 i\n{text}\nРешение.\nПетя выиграет ходом при S = 5.\n1. Ход в кучу 7.\nОтвет: 5",
    ],
)
def test_a_pasted_paper_gives_one_task_for_each_variant(template):
    paper = f"Вариант 1\n{pasted(template)}\nВариант 2\n{pasted(template, 53)}\nОтветы\n19 11\n20 5 7\n21 3"
    first, second = assert_games(paper.encode(), 47, 53)
    assert "Аня и Борис" in first.source.statement and "не менее 53" in second.source.statement
    assert not re.search("Ответ|Робот|Процессы|©|53", first.source.statement)


def test_decomposed_letters_are_no_obstacle():
    assert_games(unicodedata.normalize("NFD", pasted("{number}. {text}")).encode(), 47)


def test_tasks_printed_again_with_their_solutions_count_once():
    solved = pasted("Задание {number}. {text}\nРешение.\nАня выиграет ходом в кучу 7.")
    assert_games(f"{pasted('{number}. {text}')}\nОтветы\n{solved}".encode(), 47)


@pytest.mark.parametrize("after", ["\n", "\nОтвет: ____\n"])
def test_a_rule_after_the_last_question_is_not_cut_off(after):
    rule = "Примечание: удваивать два раза подряд нельзя."
    (game,) = paper_contents(pasted("{number}. {text}").replace("\n22. ", f"{after}{rule}\n22. ")).games
    assert game.endswith(rule)


@pytest.mark.parametrize("head", ["23", "Вариант 1", "22\n23\n24", "Открытый вариант 7", "ЕГЭ 2026. Информатика"])
@pytest.mark.parametrize("before", ["– Аня может", "Запишите их"])
def test_a_page_break_does_not_end_a_question(head, before):
    (game,) = paper_contents(pasted("{number}. {text}").replace(before, f"{head}\n{before}")).games
    assert game.replace("23\n", "") == paper_contents(pasted("{number}. {text}")).games[0]


def test_a_paper_without_a_game_gives_one_error():
    (entry,) = sources.parse("\n".join(f"{number}. {text}" for number, text in OTHER_TASKS.items()).encode())
    assert entry.content.code == "documents.no_game"


HEADS = "header: [Проверочная работа #h(1fr) #context counter(page).display()], footer: [Школа у реки]"
PAGES = {
    "small": f"width: 12cm, height: 9cm, {HEADS}",
    "two columns": f"width: 24cm, height: 9cm, columns: 2, {HEADS}",
    "three columns": 'paper: "a4", flipped: true, columns: 3, numbering: "1"',
    "watermark": f"width: 14cm, height: 12cm, background: rotate(-40deg, text(40pt, gray)[ПРОЕКТ 25]), {HEADS}",
}
TASKS = {
    "boxes": "#grid(columns: (1cm, 1fr), box(stroke: 1pt, inset: 3pt)[{number}], [{text} \\ Ответ: #line()])",
    "inline": "*{number}\\.* {text}",
    "centred": "#block(breakable: false, table(columns: 2, align: (horizon, left), inset: 8pt, [{number}], [{text}]))",
}


def printed(body, page=PAGES["small"]):
    source = f'#set page({page})\n#set text(10pt, lang: "ru", hyphenate: true)\n#set par(justify: true)\n{body}'
    return typst.compile(source.encode(), ignore_system_fonts=True)


@cache
def paper(page="small", task="boxes"):
    texts = [(number, text) for goal in (47, 53) for number, text in tasks(goal).items()]
    body = (TASKS[task].format(number=n, text=text.replace("\n", " \\ ")) for n, text in texts)
    return printed("\n\n".join(body), PAGES[page])


@pytest.mark.parametrize(
    ("page", "task"),
    [*((page, "boxes") for page in PAGES), ("two columns", "inline"), ("watermark", "centred")],
)
def test_a_printed_paper(page, task):
    first, _ = assert_games(paper(page, task), 47, 53)
    # Not a word is lost, broken, moved or added.
    assert re.sub(r"Задание \d\d\.", "", first.text).split() == (RULES + "".join(QUESTIONS)).split()


SQUARE = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><path d='M0 0h3v3h3v3h3v3h-9z'/></svg>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10#super(typographic: false)[12]", "10^12"),
        ("$2^10$", "2^10"),
        ("$1 <= S <= 40$", "1 ≤ S ≤ 40"),
        ("S #underline[<] 40", "S ≤ 40"),
        ("$1/2$", "[формула]"),
        (f'#box(image(bytes("{SQUARE}"), height: 0.8em))', "[формула]"),
    ],
)
def test_what_is_not_plain_text_in_a_pdf(markup, text):
    line = file_text(printed(f"Игрок за ход берёт из кучи {markup} камней.")).text.splitlines()[0]
    assert text in line.removeprefix("Игрок за ход берёт из кучи")


def test_a_picture_in_a_pdf_casts_doubt_only_inside_the_statement():
    file = io.BytesIO()
    Image.new("L", (4, 4)).save(file, "png")
    picture = f"\n\n#image(bytes({tuple(file.getvalue())}), height: 2cm)\n\n"
    assert_games(printed(picture + EXAM + picture), 47)
    (entry,) = sources.parse(printed(EXAM.replace("Запас камней", f"{picture}Запас камней")))
    assert "[рисунок]" in entry.text
    assert isinstance(entry.content, InputError) or len(entry.source.doubts) == 3


@pytest.mark.parametrize(
    "markup",
    [
        "#strike[59] 47",
        "#strike[1]47",
        "47#text(white)[0]",
        "47 #text(white)[или 30]",
        "#box(fill: black, outset: 2pt, text(white)[47])",
        "#underline[47]",
    ],
)
def test_a_pdf_is_read_as_it_looks(markup):
    assert_games(printed(EXAM.replace("47", markup, 1), 'paper: "a4"'), 47)


def test_scanned_pages_are_named_and_cast_doubt_inside_a_statement():
    file = io.BytesIO()
    Image.new("L", (4, 4)).save(file, "png")
    scan = f"\n\n#page(image(bytes({tuple(file.getvalue())}), width: 100%))\n\n"
    (entry,) = assert_games(printed(EXAM + scan + scan, 'paper: "a4"'), 47)
    assert [(notice.code, notice.message[-4:]) for notice in entry.source.warnings] == [("scanned_pages", "2, 3")]
    (entry,) = sources.parse(printed(EXAM.replace("Запас камней", f"{scan}Запас камней"), 'paper: "a4"'))
    assert isinstance(entry.content, InputError) or len(entry.source.doubts) == 3


def rewritten(data, change):
    writer, file = pypdf.PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    change(writer)
    writer.write(file)
    return file.getvalue()


def test_text_recognised_from_a_scan_is_not_exact():
    def make_unseen(writer):
        for page in writer.pages:
            content = page.get_contents()
            content.set_data(b"3 Tr " + content.get_data().replace(b"0 Tr", b"3 Tr"))
            page.replace_contents(content)

    source = sources.parse(rewritten(paper(), make_unseen))[0].source
    assert (source.spec, set(source.doubts.values())) == (read_one(EXAM).spec, {"ambiguous"})
    assert source.warnings[-1].code == "recognised_text"


def test_pdfs_that_cannot_be_read_say_why(monkeypatch):
    with pytest.raises(InputError, match="a scan"):
        file_text(printed("#rect()"))
    with pytest.raises(InputError, match="password"):
        file_text(rewritten(paper(), lambda writer: writer.encrypt("secret", algorithm="RC4-128")))
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    with pytest.raises(LimitError, match="pages"):
        file_text(paper())


@pytest.mark.slow
def test_real_papers(shared):
    folder = shared / "exam" / "files"
    for row in map(json.loads, (folder / "keys.jsonl").read_text(encoding="utf-8").splitlines()):
        entries = sources.load(folder / row["file"])
        assert len(entries) == len(row["answers"]), row["file"]
        for entry, key in zip(entries, row["answers"], strict=True):
            answers = heapbase.solve(entry.source).answers
            assert {name: " ".join(map(str, values)) for name, values in answers.items()} == key, row["file"]
