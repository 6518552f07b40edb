"""Seeded fuzzing: whatever happened to a file, it gives text or an InputError."""

import io
import random
import re
import zipfile
from contextlib import suppress

import docx
import pytest

from heapbase.tasks.documents import file_text
from heapbase.tasks.papers import paper_contents
from heapbase_builder.errors import InputError
from tests.heapbase.language.reading.samples import EXAM
from tests.heapbase.tasks.test_documents import ODT, PAGE, archive, notebook, saved
from tests.heapbase.tasks.test_papers import pasted
from tests.heapbase.tasks.test_pdf import printed, rewritten

ROUNDS = 40
VALUES = [b"", b"0", b"-1", b"99999999999", b"x", "²".encode()]


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        at, other, length = chance.randrange(len(data)), chance.randrange(len(data)), chance.randint(1, 30)
        piece = chance.choice([b"\n", chance.randbytes(length), data[other : other + length]])
        data = data[:at] + piece + data[at + length :]
    return data


def with_odd_values(data, chance):
    """It still parses, so the damage reaches our own code."""
    return re.sub(rb"(?<=[\" ])\d+(\.\d+)?", lambda n: chance.choice(VALUES) if chance.random() < 0.05 else n[0], data)


def word_parts():
    document = docx.Document()
    for line in EXAM.splitlines():
        document.add_paragraph(line, style="List Number")
    with zipfile.ZipFile(io.BytesIO(saved(document))) as zipped:
        parts = {name: zipped.read(name) for name in ("word/document.xml", "word/numbering.xml")}
    style = b'<a><style styleId="ListNumber"><pPr><numPr><numId val="5"/></numPr></pPr></style></a>'
    return parts | {"word/styles.xml": style}


def damaged_files(kind, change, chance):
    def change_page(writer):
        content = writer.pages[0].get_contents()
        content.set_data(change(content.get_data(), chance))
        writer.pages[0].replace_contents(content)

    match kind:
        case "docx" | "odt":
            parts = word_parts() if kind == "docx" else {name: xml.encode() for name, xml in ODT.items()}
            whole = archive(parts)
            while True:
                yield archive({name: change(xml, chance) for name, xml in parts.items()})
                yield change(whole, chance)
        case "pdf":
            whole = printed(EXAM[:400], "columns: 2, height: 5cm")
            while True:
                yield rewritten(whole, change_page)
                yield change(whole, chance)
    texts = {"html": PAGE.encode(), "ipynb": notebook(("code", f"'''{EXAM}'''"))}
    whole = texts.get(kind) or pasted("{number}. {text}").encode("cp866", "replace")
    while True:
        yield change(whole, chance)


@pytest.mark.parametrize("change", [damaged, with_odd_values])
@pytest.mark.parametrize("kind", ["docx", "odt", "pdf", "html", "ipynb", "txt"])
def test_damage_gives_text_or_a_clear_error(kind, change):
    for _, data in zip(range(ROUNDS), damaged_files(kind, change, random.Random(kind)), strict=False):
        with suppress(InputError):
            text = file_text(data).text
            assert all(game.strip().encode() for game in paper_contents(text).games)
