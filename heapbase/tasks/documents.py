"""The text of a statement file: a Word document, or plain text."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from heapbase.files import decode_text
from heapbase_builder.errors import InputError, LimitError

MAX_XML_BYTES = 30_000_000

_FOREIGN = {b"%PDF-": "a PDF file", b"\xd0\xcf\x11\xe0": "an old or encrypted Word file", b"{\\rtf": "an RTF file"}
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved-away text, formatting, and the second copy of a text box.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "instrText"}
_SYMBOL_FONT = {0xA3: "≤", 0xB3: "≥", 0xB9: "≠", 0x2D: "−", 0xB4: "×", 0xD7: "·", 0xB7: "•", 0xBE: "—"}
_FORMULAS = {"f": "{}/{}", "sSup": "{}^{}", "rad": "{}√{}"}
_ALPHABETS = {"russian": "абвгдежзиклмнопрстуфхцчшщэюя", "Letter": "abcdefghijklmnopqrstuvwxyz"}
_PICTURE = "[рисунок]"


def document_text(data: bytes) -> str:
    """A .docx file, known by its content, or text in any encoding that `decode_text` knows."""
    for signature, kind in _FOREIGN.items():
        if data.startswith(signature):
            raise InputError(f"this is {kind}: save it as .docx or as plain text, or paste the statement")
    if not data.startswith(b"PK\x03\x04"):
        return decode_text(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            body = _part(archive, "document")
            if body is None:
                raise InputError("this is an archive but not a Word document: save the statement as .docx or as text")
            lists = _Lists(_part(archive, "numbering"), _part(archive, "styles"))
        return _text(body, lists)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
    ) as error:
        raise InputError(f"the Word document is damaged: {error}") from None


def _part(archive: zipfile.ZipFile, name: str) -> Element | None:
    # Word Online calls the main part document2.xml.
    path = next((path for path in (f"word/{name}.xml", f"word/{name}2.xml") if path in archive.namelist()), None)
    if path is None:
        return None
    with archive.open(path) as file:
        xml = file.read(MAX_XML_BYTES + 1)
    if len(xml) > MAX_XML_BYTES:
        raise LimitError(f"the Word document unpacks to more than the limit of {MAX_XML_BYTES:,} bytes")
    if b"<!DOCTYPE" in xml:
        raise ValueError("it declares a document type")
    root = ElementTree.fromstring(xml)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _setting(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", "true")


class _Lists:
    """The marks that Word puts before the paragraphs of a list. They are not in the text."""

    def __init__(self, numbering: Element | None, styles: Element | None) -> None:
        self.styles = {style.get("styleId"): style for style in _children(styles, "style")}
        shapes = {shape.get("abstractNumId"): shape for shape in _children(numbering, "abstractNum")}
        self.levels: dict[tuple[str, str], tuple[Element, int]] = {}
        self.counts: dict[str, dict[str, int]] = {}
        for entry in _children(numbering, "num"):
            restarts = {o.get("ilvl"): _setting(o, "startOverride") for o in _children(entry, "lvlOverride")}
            for level in _children(shapes.get(_setting(entry, "abstractNumId")), "lvl"):
                depth = level.get("ilvl", "0")
                first = int(restarts.get(depth) or _setting(level, "start", "1"))
                self.levels[entry.get("numId", ""), depth] = level, first

    def mark(self, paragraph: Element) -> str:
        style = self.styles.get(_setting(paragraph, "pPr/pStyle"))
        name = _setting(paragraph, "pPr/numPr/numId") or _setting(style, "pPr/numPr/numId")
        depth = _setting(paragraph, "pPr/numPr/ilvl", "0")
        if (name, depth) not in self.levels:
            return ""
        level, first = self.levels[name, depth]
        counts = {key: count for key, count in self.counts.get(name, {}).items() if key <= depth}
        count = counts[depth] = counts.get(depth, first - 1) + 1
        self.counts[name] = counts
        kind, pattern = _setting(level, "numFmt", "decimal"), _setting(level, "lvlText")
        for key, letters in _ALPHABETS.items():
            if key in kind:
                return f"{letters[(count - 1) % len(letters)]}) "
        if kind != "decimal":
            return "– "
        for key, number in counts.items():
            pattern = pattern.replace(f"%{int(key) + 1}", str(number))
        return f"{count}. " if "%" in pattern or pattern.isdecimal() else f"{pattern} "


def _children(element: Element | None, tag: str) -> Iterator[Element]:
    return iter(()) if element is None else element.iterfind(tag)


def _text(element: Element, lists: _Lists) -> str:
    tag = element.tag
    if tag in _UNSEEN:
        return ""
    if tag == "t":
        return element.text or ""
    if tag == "sym":
        code = int(element.get("char", "0"), 16) & 0xFF
        return _SYMBOL_FONT.get(code, chr(code) if 0x20 <= code < 0x40 else "\ufffd")
    if tag in _MARKS:
        return _MARKS[tag]
    parts = [_text(child, lists) for child in element if not child.tag.endswith("Pr")]
    text = "".join(parts)
    if tag == "p":
        # A picture by itself is an illustration; one among words stands for some of them.
        return lists.mark(element) + ("" if text.strip() == _PICTURE else text) + "\n"
    if tag == "r":
        return _run(element, text)
    if tag in ("drawing", "pict", "object"):
        return text if text.strip() else "[формула]" if tag == "object" else _PICTURE
    if tag in _FORMULAS and len(parts) == 2:
        return _FORMULAS[tag].format(*(part if part.isalnum() or not part else f"({part})" for part in parts))
    if tag == "d":
        return _setting(element, "dPr/begChr", "(") + ", ".join(parts) + _setting(element, "dPr/endChr", ")")
    return text


def _run(run: Element, text: str) -> str:
    if any(_setting(run, f"rPr/{name}", "0") not in ("0", "false") for name in ("vanish", "strike", "dstrike")):
        return ""
    if text.strip() in ("<", ">") and _setting(run, "rPr/u", "none") != "none":
        return text.replace("<", "≤").replace(">", "≥")
    return f"^{text}" if text.isdecimal() and _setting(run, "rPr/vertAlign") == "superscript" else text
