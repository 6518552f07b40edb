"""The text of an OpenDocument file (.odt), as it is printed with its tracked changes accepted."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from heapbase.tasks.formats.archive import Archive
from heapbase.tasks.formats.mathml import formula_text
from heapbase.tasks.formats.signs import (
    CYRILLIC,
    FORMULA,
    LATIN,
    PICTURE,
    TextLook,
    is_tint,
    is_tiny,
    is_white,
    letter_mark,
)
from heapbase.tasks.formats.tables import parts_of, table_text

MAIN_PART = "content.xml"

_SIGNS = {"s": " ", "tab": " ", "line-break": "\n"}
_UNSEEN = ("tracked-changes", "annotation", "note-citation", "number", "forms", "title", "desc", "hidden-text")
_LONGEST_CHAIN = 20
# A property of our own, which everything within a coloured paragraph, cell or page inherits.
_TINTED = "tinted"

Properties = dict[str, str]


def opendocument_text(archive: Archive) -> str:
    content = archive.part(MAIN_PART)
    styles = archive.part("styles.xml")
    page = _tint(styles.iter("page-layout-properties"))
    reader = _OpenDocumentText(archive, [styles, content])
    return "".join(reader.of(body, page) for body in content.iterfind("body/text"))


def _tint(groups: Iterable[Element]) -> Properties:
    """What these groups of properties hand down about the background."""
    is_tinted = any(is_tint(group.get("background-color", "")) or is_tint(group.get("fill", "")) for group in groups)
    return {_TINTED: "true"} if is_tinted else {}


def _look(properties: Properties) -> TextLook:
    shift = properties.get("text-position", "0").partition(" ")[0].removesuffix("%")
    is_struck = properties.get("text-line-through-style", "none") != "none"
    return TextLook(
        hidden=is_struck or properties.get("display") == "none" or is_tiny(properties.get("font-size", "")),
        white=is_white(properties.get("color", "")) and properties.get("use-window-font-color") != "true",
        tinted=_TINTED in properties,
        raised=shift not in ("0", "sub") and not shift.startswith("-"),
        lowered=shift == "sub" or shift.startswith("-"),
        underlined=properties.get("text-underline-style", "none") != "none",
        symbol_font=properties.get("font-name", "").rstrip("0123456789") == "Symbol",
    )


class _OpenDocumentText:
    """One pass through a document. Footnotes come after their paragraph."""

    def __init__(self, archive: Archive, sheets: list[Element]) -> None:
        self._archive = archive
        self._styles = {style.get("name"): style for sheet in sheets for style in sheet.iter("style")}
        self._list_styles = {style.get("name"): style for sheet in sheets for style in sheet.iter("list-style")}
        # The style of each list that is open, outermost first; and the last number, by a list's id and by its style.
        self._open_lists: list[str] = []
        self._counts: dict[str, int] = {}
        self._cited: list[Element] = []

    def of(self, element: Element, inherited: Properties) -> str:
        if element.tag in _UNSEEN or element.get("display") == "none":
            return ""
        properties = inherited | self._properties(element.get("style-name"))
        match element.tag:
            case "note":
                self._cited += element.iterfind("note-body")
                return ""
            case "list":
                return self._list(element, properties)
            case "table":
                rows = [parts_of(row, "table-cell") for row in parts_of(element, "table-row")]
                return table_text([[self.of(cell, properties) for cell in row] for row in rows])
            case "frame":
                return self._frame(element)
            case "p" | "h":
                text = self._inside(element, properties)
                notes, self._cited = self._cited, []
                return text + "\n" + "".join(self.of(note, {}) for note in notes)
        return _SIGNS.get(element.tag) or self._inside(element, properties)

    def _inside(self, element: Element, properties: Properties) -> str:
        look = _look(properties)
        parts = [look.show((element.text or "").replace("\n", " "))]
        for child in element:
            parts += [self.of(child, properties), look.show((child.tail or "").replace("\n", " "))]
        return "".join(parts)

    def _properties(self, name: str | None) -> Properties:
        properties: Properties = {}
        for _ in range(_LONGEST_CHAIN):
            if name is None or name not in self._styles:
                break
            for own in self._styles[name].iterfind("text-properties"):
                properties = own.attrib | properties
            properties |= _tint(self._styles[name])
            name = self._styles[name].get("parent-style-name")
        return properties

    def _list(self, listed: Element, properties: Properties) -> str:
        style = listed.get("style-name") or (self._open_lists[-1] if self._open_lists else "")
        self._open_lists.append(style)
        depth = len(self._open_lists)
        levels = self._list_styles.get(style, Element("absent"))
        level = next(levels.iterfind(f"*[@level='{depth}']"), Element("absent"))
        own_key = f"{style} {depth}"
        continued = own_key if listed.get("continue-numbering") == "true" else listed.get("continue-list", "")
        count = self._counts.get(continued, int(level.get("start-value", "1")) - 1)
        parts = []
        for item in listed:
            text = self.of(item, properties)
            if item.tag == "list-item" and len(item) and item[0].tag != "list":
                count = int(item.get("start-value", count + 1))
                text = _mark(level, count) + text
            parts.append(text)
        for key in filter(None, (own_key, continued, listed.get("id"))):
            self._counts[key] = count
        self._open_lists.pop()
        return "".join(parts)

    def _frame(self, frame: Element) -> str:
        if (box := frame.find("text-box")) is not None:
            return "\n" + self.of(box, {_TINTED: "true"})
        if (embedded := frame.find("object")) is not None:
            folder = embedded.get("href", "").removeprefix("./").rstrip("/")
            return formula_text(self._archive.part(f"{folder}/{MAIN_PART}"))
        return PICTURE if frame.find("object-ole") is None else FORMULA


def _mark(level: Element, count: int) -> str:
    kind = level.get("num-format", "bullet")[:1].lower()
    if kind in ("a", "а"):
        return letter_mark(LATIN if kind == "a" else CYRILLIC, count)
    if kind == "1":
        return f"{level.get('num-prefix', '')}{count}{level.get('num-suffix') or '.'} "
    return "– " if kind else ""
