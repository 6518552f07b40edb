"""Readers that share no code with the writers."""

import codecs
import csv
import html
import io
import re
import zipfile
from xml.etree import ElementTree

import pypdf


def squeezed(text):
    return "".join(text.split())


def csv_rows(path):
    data = path.read_bytes()
    assert data.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=";"))


def pdf_pages(path):
    return [page.extract_text() for page in pypdf.PdfReader(path).pages]


def docx_pages(path):
    """The text between forced page breaks, a line a paragraph."""
    pages = [""]
    with zipfile.ZipFile(path) as archive:
        body = ElementTree.fromstring(archive.read("word/document.xml"))
    for paragraph in body.iterfind(".//{*}p"):
        setting = paragraph.find(".//{*}pageBreakBefore")
        if setting is not None and not {"0", "false"} & set(setting.attrib.values()):
            pages.append("")
        pages[-1] += "".join(text.text or "" for text in paragraph.iterfind(".//{*}t")) + "\n"
    return pages


def moodle_questions(path):
    """(name, text, fields) of each cloze question; a field is (weight, kind, accepted answers)."""
    questions = []
    for question in ElementTree.parse(path).iterfind("question[@type='cloze']"):
        text = question.findtext("questiontext/text")
        fields = [
            (int(weight), kind, [option.removeprefix("=") for option in options.split("~") if option[0] == "="])
            for weight, kind, options in re.findall(r"\{(\d+):(\w+):(.*?)\}", text)
        ]
        assert text.count("{") == len(fields)
        plain = html.unescape(re.sub(r"<.*?>|\{.*?\}", " ", text))
        questions.append((question.findtext("name/text"), plain, fields))
    return questions


def moodle_accepts(field, typed):
    """As Moodle matches: a short answer: letter by letter, with * for anything."""
    _, kind, options = field
    assert kind == "SHORTANSWER"
    return any(re.fullmatch(".*".join(map(re.escape, option.split("*"))), typed.strip()) for option in options)
