"""Word documents."""

import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from heapbase.tasks import documents
from heapbase.tasks.documents import document_text
from heapbase_builder.errors import InputError, LimitError
from tests.heapbase.language.reading.samples import EXAM, read_one

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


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


def test_a_formula_that_is_a_picture_is_not_lost_silently():
    assert "формула" in str(read_one(EXAM.replace("1 ≤ S ≤ 40", "[формула]")))


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04 and no more", "damaged"),
        (archive("xl/workbook.xml", "<a/>"), "not a Word document"),
        (archive("word/document.xml", "<a>"), "damaged"),
        (archive("word/document.xml", "<a>" * 5000 + "</a>" * 5000), "damaged"),
        (archive("word/document.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "document type"),
    ],
    ids=["pdf", "cut", "workbook", "open tag", "deep", "entities"],
)
def test_other_files_are_refused_by_name(data, cause):
    with pytest.raises(InputError, match=cause):
        document_text(data)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(documents, "MAX_XML_BYTES", 1000)
    with pytest.raises(LimitError):
        document_text(archive("word/document.xml", f"<a>{' ' * 1000}</a>"))
