"""Word and OpenDocument files, pages and notebooks."""

import io
import json
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from heapbase.tasks import sources
from heapbase.tasks.documents import file_text
from heapbase.tasks.formats import archive as archives
from heapbase_builder.errors import InputError, LimitError
from tests.heapbase.language.reading.samples import EXAM, read_one

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def document_text(data):
    return file_text(data).text


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def text_with(xml):
    document = docx.Document()
    document.add_paragraph("до ")._p.append(parse_xml(xml))
    return document_text(saved(document)).strip()


def test_lists_and_tables_keep_their_place():
    document = docx.Document()
    for line in EXAM.replace("выиграть\n", "выиграть ").splitlines():
        if line.startswith("Задание"):
            document.add_paragraph(line[12:], style="List Number")
        elif line.startswith("–"):
            document.add_paragraph(line[2:], style="List Bullet")
        else:
            document.add_table(1, 1).cell(0, 0).text = line
    text = document_text(saved(document))
    assert "\n2. Найдите два" in text
    assert "\n– Аня не может" in text
    assert read_one(text).spec == read_one(EXAM).spec


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (f"<m:oMath {MATH}>{math('1≤S')}</m:oMath>", "1≤S"),
        (f"<m:oMath {MATH}><m:f><m:fPr/><m:num>{math(2)}</m:num><m:den>{math(3)}</m:den></m:f></m:oMath>", "2/3"),
        (f"<m:oMath {MATH}><m:sSup><m:e>{math(10)}</m:e><m:sup>{math(3)}</m:sup></m:sSup></m:oMath>", "10^3"),
        (f"<m:oMath {MATH}><m:d><m:e>{math('7,S')}</m:e></m:d></m:oMath>", "(7,S)"),
        (f'<w:r {WORD}><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', "≤"),
        (f'<w:r {WORD}><w:rPr><w:u w:val="single"/></w:rPr><w:t>&lt;</w:t></w:r>', "≤"),
        (f'<w:r {WORD}><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6</w:t></w:r>', "^6"),
        (f"<w:r {WORD}><w:rPr><w:strike/></w:rPr><w:t>77</w:t></w:r>", ""),
        (f"<w:del {WORD}><w:r><w:delText>77</w:delText></w:r></w:del>", ""),
        (f"<w:ins {WORD}><w:r><w:t>78</w:t></w:r></w:ins>", "78"),
        (f"<w:r {WORD}><w:object/></w:r>", "[формула]"),
        (f"<w:r {WORD}><w:drawing/></w:r>", "[рисунок]"),
    ],
)
def test_what_is_not_plain_text(xml, text):
    assert text_with(xml) == f"до {text}".strip()


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file.getvalue()


def word_lines(body, **parts):
    parts = {f"word/{name}.xml": f"<root>{xml}</root>" for name, xml in (parts | {"document": body}).items()}
    return document_text(archive(parts)).splitlines()


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


STYLES = """<style styleId="up"><rPr><vertAlign val="superscript"/></rPr></style>
<style styleId="power"><basedOn val="up"/></style><style styleId="secret"><rPr><vanish/></rPr></style>"""


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        (run("5") + run("3", '<rStyle val="power"/>'), "5^3"),
        (run("2") + run("1", '<rStyle val="up"/>') + run("0", '<position val="8"/>'), "2^10"),
        (run("5") + run("3", '<rStyle val="secret"/>'), "5"),
        (run("5") + run("3", '<rStyle val="secret"/><vanish val="off"/>'), "53"),
        ('<pPr><pStyle val="secret"/></pPr>' + run("5") + run("3", '<rStyle val="secret"/>'), "3"),
        (run("5") + run("3", '<color val="FFFFFF"/>') + run("1", '<sz val="2"/>'), "5"),
        (run("5") + run("3", '<color val="FFFFFF"/><highlight val="blue"/>'), "53"),
        ('<pPr><shd fill="0000FF"/></pPr>' + run("5", '<color val="FFFFFF"/>'), "5"),
        (run("1 £ S", '<rFonts ascii="Symbol"/>'), "1 ≤ S"),
        ("<oMath><nary><e>" + run("5") + "</e></nary></oMath>", "[формула]"),
    ],
)
def test_styles_count(paragraph, text):
    assert word_lines(f"<p>{paragraph}</p>", styles=STYLES) == [text]


def test_a_footnote_follows_its_paragraph_and_a_text_box_comes_before():
    box = f"<r><pict><txbxContent><p>{run('19')}</p></txbxContent></pict></r>"
    body = f'<p>{run("Можно удвоить")}<r><footnoteReference id="2"/></r>{box}{run(".")}</p><p>{run("Конец.")}</p>'
    notes = f'<footnote id="2"><p>{run("Только один раз.")}</p></footnote>'
    assert word_lines(body, footnotes=notes) == ["19", "Можно удвоить.", "Только один раз.", "Конец."]


def test_lists_of_one_shape_share_a_count_and_deleted_items_take_no_number():
    numbering = """<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="19"/><lvlText val="%1."/></lvl>
    </abstractNum><num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/></num>
    <num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>"""

    def item(listed, content, end=""):
        return f'<p><pPr><numPr><numId val="{listed}"/></numPr><rPr>{end}</rPr></pPr>{content}</p>'

    body = item(1, run("а")) + item(1, f"<del>{run('б')}</del>", "<del/>") + item(2, run("в")) + item(3, run("г")) * 2
    assert word_lines(body, numbering=numbering) == ["19. а", "20. в", "1. г", "2. г"]


ODT = {
    "content.xml": """<document><style name="up"><text-properties text-position="super 58%"/></style>
<style name="secret"><text-properties display="none"/></style>
<list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix=")" start-value="19"/></list-style>
<body><text><tracked-changes><p>было</p></tracked-changes><p>10<span style-name="up">3</span><s/>камней<span
style-name="secret">, нет</span><note><note-citation>1</note-citation><note-body><p>Сноска.</p></note-body></note>.</p>
<list style-name="L"><list-item><p>а<annotation><p>?</p></annotation></p></list-item></list><list style-name="L"
continue-numbering="true"><list-item><p>б <frame><object href="./F"/></frame> <frame><image/></frame></p></list-item>
</list></text></body></document>""".replace(">\n<", "><"),
    "F/content.xml": "<math><mi>S</mi><mo>≤</mo><mfrac><mn>9</mn><mn>2</mn></mfrac></math>",
}
PAGE = """<!DOCTYPE html><title>Сайт</title><style>.key, p.x {display: none} @media print {.c {display:none}}</style>
<nav>Меню</nav><p class=c>10<sup>3</sup>&nbsp;кам&shy;ней
<span class="key">Ответ</span><s>7</s><script>x</script><ol start=19><li><p>а <u>&lt;</u><li>б <img src="a.png"></ol>
<img class="tex" alt="1 мень&shy;ше или равно S"> <math><msup><mn>2</mn><mn>5</mn></msup></math>"""


def test_an_opendocument_file():
    assert document_text(archive(ODT)).splitlines() == ["10^3 камней.", "Сноска.", "19) а", "20) б S≤9/2 [рисунок]"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_a_page(encoding):
    lines = document_text(PAGE.encode(encoding)).splitlines()
    assert lines == ["10^3 камней", "19. а ≤", "20. б [рисунок]", "1 ≤ S 2^5"]


def opendocument_lines(body, styles=""):
    return document_text(archive({"content.xml": f"<a>{styles}<body><text>{body}</text></body></a>"})).splitlines()


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('5<b style="color: #FFF">3</b><font color="white">1</font><i style="color: rgb(255, 255, 254)">0</i>', "5"),
        ('5<b style="font-size: 1px">3</b><i style="opacity: 0">1</i>', "5"),
        ('<span style="font-size: 0"><b style="font-size: 12px">5</b>3</span>', "5"),
        ('5<b style="background-color: navy"><i style="color: white">3</i></b>', "53"),
        ('<link rel="stylesheet" href="dark.css">5<b style="color: white">3</b>', "53"),
    ],
)
def test_a_page_is_read_as_it_looks(html, text):
    assert document_text(f"<p>{html}".encode()) == text


def test_an_opendocument_file_is_read_as_it_looks():
    styles = """<style name="white"><text-properties color="#ffffff"/></style>
    <style name="tiny"><text-properties font-size="1pt"/></style>
    <style name="blue"><paragraph-properties background-color="#0000ff"/></style>"""
    spans = '5<span style-name="white">3</span><span style-name="tiny">1</span>'
    assert opendocument_lines(f'<p>{spans}</p><p style-name="blue">{spans}</p>', styles) == ["5", "53"]


@pytest.mark.parametrize(
    ("read", "tags", "paragraph"),
    [
        (word_lines, ("tbl", "tr", "tc"), "<p><r><t>{}</t></r></p>"),
        (opendocument_lines, ("table", "table-row", "table-cell"), "<p>{}</p>"),
        (lambda html: document_text(html.encode()).splitlines(), ("table", "tr", "td"), "{}"),
    ],
    ids=["docx", "odt", "html"],
)
def test_variants_side_by_side_are_read_one_after_another(read, tags, paragraph):
    table, row, cell = (f"<{tag}>{{}}</{tag}>".format for tag in tags)
    rows = [("№", "Вариант 1", "Вариант 2"), ("19", "а", "б"), ("общее",), ("20", "в", "г")]
    xml = table("".join(row("".join(cell(paragraph.format(text)) for text in texts)) for texts in rows))
    assert " ".join(read(xml)) == "№ Вариант 1 19 а общее 20 в № Вариант 2 19 б общее 20 г"


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    ).encode()


CODE = "def win(s):\n    # ход Пети\n    return s > 5\n"


@pytest.mark.parametrize(
    "cells",
    [[("markdown", EXAM), ("code", CODE)], [("code", "# " + EXAM.replace("\n", "\n# ") + "\n" + CODE)]],
    ids=["text", "comments"],
)
def test_a_notebook(cells):
    (entry,) = sources.parse(notebook(*cells))
    assert (entry.source.spec, entry.source.doubts) == (read_one(EXAM).spec, {})


@pytest.mark.parametrize("mark", ["[формула]", "[рисунок]", "\ufffd"])
@pytest.mark.parametrize("place", ["1 ≤ S ≤ 40", "Запас камней у игроков неограничен."])
def test_what_was_not_extracted_leaves_nothing_exact(mark, place):
    (entry,) = sources.parse(f"<p>{EXAM.replace(place, mark)}".replace("\n", "<br>").encode())
    assert isinstance(entry.content, InputError) or set(entry.source.doubts) == {"19", "20", "21"}


def test_a_list_s_bullet_need_not_be_known():
    lines = document_text("<p>может:<br>\ufffd убрать один;<br>\ufffd камня".encode()).splitlines()
    assert lines == ["может:", "– убрать один;", "\ufffd камня"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7", "PDF file is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1", r"old Word file \(.doc\).*save it as .docx"),
        (rb"{\rtf1\ansi", "RTF file.*save it as"),
        (b"\xff\xd8\xff\xe0", "a picture"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b'{"cells": [3', "damaged"),
        (archive({"xl/workbook.xml": "<a/>"}), "not a Word document"),
        (archive({"word/document.xml": "<a>"}), "damaged"),
        (archive({"word/document.xml": "<a>" * 5000 + "</a>" * 5000}), "damaged"),
        (archive({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "document type"),
    ],
    ids=["pdf", "doc", "rtf", "photo", "cut", "notebook", "workbook", "open tag", "deep", "entities"],
)
def test_other_files_are_refused_by_name(data, cause):
    with pytest.raises(InputError, match=cause):
        document_text(data)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "MAX_XML_BYTES", 1000)
    with pytest.raises(LimitError):
        document_text(archive({"word/document.xml": f"<a>{' ' * 1000}</a>"}))
