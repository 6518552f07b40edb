"""Papers printed to PDF in the ways that publishers set them."""

import io
import re
from functools import cache

import pypdf
import pypdfium2 as pdfium
import pytest
import typst
from PIL import Image
from pypdf.annotations import FreeText, Highlight
from pypdf.generic import ArrayObject, ContentStream, DictionaryObject, FloatObject, NameObject, NumberObject

from heapbase.tasks import sources
from heapbase.tasks.documents import file_text
from heapbase.tasks.formats import pdf
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT
from heapbase_builder.errors import InputError, LimitError
from tests.heapbase.language.reading.samples import EXAM, read_one
from tests.heapbase.tasks.test_papers import QUESTIONS, RULES, assert_games, tasks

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


def imposed(data, across, down):
    pages, file = pdfium.PdfDocument(data), io.BytesIO()
    width, height = pages[0].get_size()
    pdfium.PdfDocument(pdfium.raw.FPDF_ImportNPagesToOne(pages, width * across, height * down, across, down)).save(file)
    return file.getvalue()


@pytest.mark.parametrize("margin", [HEADS, 'numbering: "1"'])
def test_four_pages_on_a_sheet_are_read_in_their_order(margin):
    pages = [f"{number}\\. {text}" for number, text in tasks().items()][1:]
    assert_games(imposed(printed("\n#pagebreak()\n".join(pages), f'paper: "a6", {margin}'), 2, 2), 47)


def test_a_page_with_only_a_table_is_not_mixed_with_the_facing_one():
    table = "#table(columns: (1fr,) * 5, ..range(40).map(str))\n#pagebreak()\n"
    assert_games(imposed(printed(table + EXAM, 'paper: "a5"'), 2, 1), 47)


def test_a_question_on_a_page_of_its_own_is_found_by_any_word_of_the_game():
    pages = ["Робот", RULES, "Укажите значение S.", "Найдите значения S.", "Сколько их?", "Процессы", "Исполнитель"]
    lines = file_text(printed("\n#pagebreak()\n".join(pages), 'paper: "a5"')).text.splitlines()
    assert lines[-4:] == [*pages[2:5], PAGES_LEFT_OUT]


def test_a_page_that_pdfium_takes_for_vertical_writing(monkeypatch):
    text_of = pdfium.PdfTextPage.get_text_range
    monkeypatch.setattr(pdfium.PdfTextPage, "get_text_range", lambda page: "\r\n".join(text_of(page)))
    assert_games(paper(), 47, 53)


def png():
    file = io.BytesIO()
    Image.new("L", (4, 4)).save(file, "png")
    return f"bytes({tuple(file.getvalue())})"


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
    picture = f"\n\n#image({png()}, height: 2cm)\n\n"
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
        "47#text(1pt)[0]",
        "#box[59#place(top, dy: -1pt, rect(fill: white, width: 1.1em, height: 0.9em))#place(top)[47]]",
        "47 #box(place(text(12pt, luma(220))[Иванова~М.]))",
    ],
)
def test_a_pdf_is_read_as_it_looks(markup):
    assert_games(printed(EXAM.replace("47", markup, 1), 'paper: "a4"'), 47)


def test_scanned_pages_are_named_and_cast_doubt_inside_a_statement():
    scan = f"\n\n#page(image({png()}, width: 100%))\n\n"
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


def test_a_cover_and_a_logo_are_no_part_of_a_paper():
    cover = f"#page(background: none, image({png()}, width: 100%))\n"
    logo = f"width: 9cm, height: 9cm, margin: (x: 1cm, y: 3.2cm), background: place(image({png()}, height: 2cm))"
    (entry,) = assert_games(printed(cover + EXAM, logo), 47)
    assert not entry.source.warnings


def test_a_footnote_follows_its_paragraph():
    body = "Игрок за ход удваивает#footnote[Только один раз.] кучу камней.\n\nПобеждает последний."
    lines = file_text(printed("#set super(typographic: false)\n" + body, 'paper: "a6"')).text.splitlines()
    assert lines[:3] == ["Игрок за ход удваивает кучу камней.", "Только один раз.", "Побеждает последний."]


def test_a_place_for_the_answer_may_stand_beside_the_task():
    cells = "".join(f"[{number}\\. {tasks()[number]}], [Ответ:], " for number in (19, 20, 21))
    assert_games(printed(f"#table(columns: (1fr, 2cm), inset: 8pt, {cells})", 'paper: "a4"'), 47)


def test_a_number_in_the_middle_of_a_cell_labels_all_its_paragraphs():
    cells = "".join(f"[{number}], [{text.replace(chr(10), chr(10) * 2)}], " for number, text in tasks().items())
    assert_games(printed(f"#table(columns: 2, align: (horizon, left), {cells})", 'paper: "a4"'), 47)


def test_what_is_cropped_away_is_not_read():
    def keep_left(writer):
        writer.pages[0].cropbox.right /= 2

    sheet = printed(f"{EXAM}\n#colbreak()\n{EXAM.replace('47', '53')}", 'paper: "a4", columns: 2')
    assert_games(rewritten(sheet, keep_left), 47)


LINE = "Игрок за ход берёт из кучи"


def drawn(operators, annotation=None, opening=None):
    """A page that begins with `LINE` as TeX's bitmap fonts keep it. Each sign is 5 points wide, from (10, 100)."""
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    page = writer.add_blank_page(400, 200)

    def stream(data):
        content = ContentStream(None, writer)
        content.set_data(data)
        return content

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    def numbers(*values):
        return ArrayObject(map(FloatObject, values))

    def font(scale=0.001, **own):
        shapes = {f"a{code}": writer._add_object(stream(b"500 0 d0 0 0 400 600 re f")) for code in range(256)}
        names = ArrayObject([NumberObject(0), *(NameObject(f"/{name}") for name in shapes)])
        return entries(
            Subtype=NameObject("/Type3"),
            FirstChar=NumberObject(0),
            FontMatrix=numbers(scale, 0, 0, scale, 0, 0),
            FontBBox=numbers(0, -200, 500, 800),
            Widths=numbers(*[500] * 256),
            CharProcs=entries(**shapes),
            Encoding=entries(Differences=names),
            **own,
        )

    name = NameObject("/TimesNewRomanPSMT")
    glyphs = entries(Subtype=NameObject("/CIDFontType2"), BaseFont=name, DW=NumberObject(500))
    times = entries(Subtype=NameObject("/Type0"), BaseFont=name, Encoding=NameObject("/Identity-H"))
    times[NameObject("/DescendantFonts")] = ArrayObject([glyphs])
    fonts = entries(Text=font(), Scaled=font(0.1), Signs=font(BaseFont=NameObject("/AB+MSAM10")), Times=times)
    page[NameObject("/Resources")] = entries(Font=fonts)
    opening = opening or b"/Text 10 Tf (%s ) Tj" % LINE.replace("ё", "ј").encode("cp1251")
    page.replace_contents(stream(b"BT 10 100 Td %s %s ET" % (opening, operators)))
    if annotation:
        writer.add_annotation(0, annotation)
    writer.write(file)
    return file_text(file.getvalue()).text.splitlines()[0]


@pytest.mark.parametrize(
    ("operators", "text"),
    [
        (b"(1 ) Tj /Signs 10 Tf (6) Tj /Text 10 Tf ( S) Tj", "1 ≤ S"),
        (b"(4) Tj /Scaled 0.1 Tf (7) Tj", "47"),
        (b"[(3) -170 (9)] TJ", "39"),
        (b"(47 a b c d e) Tj 1 0 0 1 145.3 100 Tm (4) Tj", "47 a b c d e"),
        (b"1 0 0.3 1 145 100 Tm [(S) -250 (x)] TJ", "S x"),
    ],
    ids=["signs of TeX", "own scale", "spread digits", "drawn twice", "slanted"],
)
def test_letters_as_programs_draw_them(operators, text):
    assert drawn(operators) == f"{LINE} {text}"


def test_a_font_that_lost_its_table_of_letters():
    glyphs = "ɂɝɪɨɤ\x03ɡɚ\x03ɯɨɞ\x03ɛɟɪɺɬ\x03ɢɡ\x03ɤɭɱɢ\x03\x14\x1b\x03±\x036".encode("utf-16-be").hex().encode()
    assert drawn(b"", opening=b"/Times 10 Tf <%s> Tj" % glyphs) == f"{LINE} 18 – S"


def test_what_was_corrected_in_a_viewer():
    place = (145, 98, 155, 108)
    corners = ArrayObject(map(FloatObject, (145, 108, 155, 108, 145, 98, 155, 98)))
    marked, struck = (Highlight(rect=place, quad_points=corners) for _ in range(2))
    struck[NameObject("/Subtype")] = NameObject("/StrikeOut")
    assert drawn(b"(59 47) Tj", marked) == f"{LINE} 59 47"
    assert drawn(b"(59 47) Tj", struck) == f"{LINE} 47"
    assert drawn(b"(59) Tj", FreeText(text="47", rect=place)) == f"{LINE} \ufffd\ufffd"
