import io
import zipfile
from xml.etree import ElementTree

import openpyxl
import pypdf
import pytest
from PIL import Image

import heapbase
from heapbase.documents import workbook
from heapbase.documents.model import Code, Document, Grid, Heading, PageBreak, Paragraph, Picture
from heapbase.documents.workbook import render_csv
from heapbase.documents.writing import write_document
from tests.heapbase.documents.readers import csv_rows, docx_pages, pdf_pages, squeezed

MARKUP = '=+1 *2* _a_ #panic() $x$ <b> & // "q" \\ @ref -- ≤ ≥ ~'


def wide_picture():
    stream = io.BytesIO()
    Image.new("RGB", (3000, 300), "grey").save(stream, "png", dpi=(100, 100))
    return stream.getvalue()


@pytest.mark.parametrize(("name", "read"), [("a.pdf", pdf_pages), ("a.DOCX", docx_pages)])
def test_text_is_never_markup_and_pages_break_where_asked(tmp_path, name, read):
    first = [Heading(MARKUP), Paragraph(MARKUP + "\x07", "Задание."), Code(MARKUP), Picture(wide_picture(), MARKUP)]
    second = [Grid(["Ходы", "Ответ"], [[MARKUP, "31 34"], ["короткая строка"]]), Grid([], [])]
    write_document(Document(MARKUP, [*first, PageBreak(), *second, PageBreak()]), tmp_path / name)
    pages = [squeezed(page) for page in read(tmp_path / name)]
    assert [page.count(squeezed(MARKUP)) for page in pages] == [5, 1]
    assert "короткаястрока" in pages[1]


def test_a_wide_picture_is_fitted_to_the_page_and_fonts_are_embedded(tmp_path):
    document = Document("Ключ", [Picture(wide_picture())])
    write_document(document, tmp_path / "a.docx")
    body = ElementTree.fromstring(zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml"))
    assert [int(body.find(".//{*}extent").get(side)) / 36000 for side in ("cx", "cy")] == [170, 17]
    write_document(document, tmp_path / "a.pdf")
    (page,) = pypdf.PdfReader(tmp_path / "a.pdf").pages
    (font,) = page["/Resources"]["/Font"].values()
    assert "/FontFile3" in font["/DescendantFonts"][0]["/FontDescriptor"]
    assert len(page.images) == 1


def test_a_query_result_keeps_every_value(tmp_path, cli):
    values = {
        "7": 7,
        "sum(2)": 2,
        "1.5": 1.5,
        "true": True,
        "NULL": None,
        "[31, 34]": "31 34",
        "[[1], [NULL]]": "[[1], [None]]",
        "9007199254740993": "9007199254740993",
        "99999999999999999999999999999999999999::HUGEINT": "9" * 38,
        "'inf'::DOUBLE": "inf",
        "'=1+1'": "=1+1",
        "'+1 *2'": "+1 *2",
        "'007'": "007",
        "'<r>x</r>'": "<r>x</r>",
    }
    columns = ", ".join(f'{value} AS "={number}"' for number, value in enumerate(values))
    assert cli("sql", f"SELECT {columns}", "--out", tmp_path / "a.xlsx").returncode == 0
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [cell.value for cell in row] == list(values.values())
    assert header[0].value == "=0"
    assert "f" not in {cell.data_type for cell in (*header, *row)}


def test_a_long_result_is_written_whole(tmp_path):
    heapbase.sql("SELECT range AS n, '=' || n AS text FROM range(10500)", out=tmp_path / "a.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)
    assert rows == [("n", "text"), *((n, f"={n}") for n in range(10500))]


@pytest.mark.parametrize(
    ("query", "message"), [("FROM range(50)", "50 rows"), ("SELECT repeat('a', 40000)", "40,000 characters")]
)
def test_a_result_that_excel_cannot_hold_is_refused_not_cut(tmp_path, monkeypatch, query, message):
    monkeypatch.setattr(workbook, "ROW_LIMIT", 50)
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.sql(query, out=tmp_path / "a.xlsx")
    assert not list(tmp_path.glob("*.xlsx"))


def test_csv_gives_a_russian_excel_nothing_to_convert(tmp_path):
    cells = ["Пётр", -5, (31, 34), (98, 102), "=1+1", "+1 *2", "-3 -5", "@a", "1-2", "30,40", "a;b", 10**17]
    (tmp_path / "a.csv").write_bytes(render_csv(["a"], [cells]))
    guarded = [f"'{text}" for text in cells[4:10]]
    assert csv_rows(tmp_path / "a.csv")[1] == ["Пётр", "-5", "31 34", "98  102", *guarded, "a;b", f"'{10**17}"]
