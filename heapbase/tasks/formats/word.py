"""The text of a Word document, as it is printed with its tracked changes accepted."""

from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from heapbase.tasks.formats.archive import Archive
from heapbase.tasks.formats.signs import FORMULA, PICTURE, bracketed, is_tint, symbol
from heapbase.tasks.formats.tables import parts_of, table_text
from heapbase.tasks.formats.word_styles import WordLists, WordStyles, has_tint, setting

# Word Online calls the main part document2.xml.
MAIN_PARTS = ("word/document.xml", "word/document2.xml")

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "altChunk": f"{FORMULA}\n"}
# Deleted and moved-away text, and the second copy of a text box.
_UNSEEN = ("del", "moveFrom", "Fallback")
_FORMULAS = {"f": "{}/{}", "sSup": "{}^{}", "sSub": "{}_{}", "rad": "{}√{}"}
_OTHER_FORMULAS = ("nary", "m", "sSubSup", "sPre", "bar", "acc", "limLow", "limUpp", "groupChr", "phant")


def word_text(archive: Archive) -> str:
    return _WordText(archive).of(archive.part(*MAIN_PARTS), _Surroundings())


@dataclass(frozen=True)
class _Surroundings:
    """What an element is in: the `styles` of its paragraph, and whether the page, cell or paragraph is `tinted`."""

    styles: list[Element] = field(default_factory=list)
    tinted: bool = False


class _WordText:
    """One pass through a document. Text boxes come before their paragraph, and footnotes after it."""

    def __init__(self, archive: Archive) -> None:
        self._styles = WordStyles(archive.part("word/styles.xml", "word/styles2.xml"))
        self._lists = WordLists(archive.part("word/numbering.xml", "word/numbering2.xml"), self._styles)
        self._notes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in archive.part(f"word/{kind}s.xml")
        }
        self._boxes: list[Element] = []
        self._cited: list[Element] = []

    def of(self, element: Element, around: _Surroundings) -> str:
        tag = element.tag
        if tag in _UNSEEN or tag.endswith("Pr"):
            return ""
        if self._is_tinted(element):
            around = replace(around, tinted=True)
        match tag:
            case "t":
                return element.text or ""
            case "p":
                return self._paragraph(element, around)
            case "r":
                look = self._styles.look(element, around.styles)
                look = replace(look, tinted=look.tinted or around.tinted)
                return "" if look.hidden else look.show("".join(self._parts(element, around)))
            case "tbl":
                rows = (row for row in parts_of(element, "tr") if not setting(row, "trPr/del"))
                return table_text([[self.of(cell, around) for cell in parts_of(row, "tc")] for row in rows])
            case "sym":
                return symbol(int(element.get("char", "0"), 16))
            case "instrText":
                return FORMULA if (element.text or "").upper().split()[:1] in (["EQ"], ["SYMBOL"]) else ""
            case "footnoteReference" | "endnoteReference":
                if (note := self._notes.pop((tag, element.get("id")), None)) is not None:
                    self._cited.append(note)
                return ""
            case "drawing" | "pict" | "object":
                return self._drawing(element)
            case "d":
                opening, between, closing = (
                    setting(element, f"dPr/{name}Chr") if element.find(f"dPr/{name}Chr") is not None else usual
                    for name, usual in (("beg", "("), ("sep", ", "), ("end", ")"))
                )
                return opening + between.join(self._parts(element, around)) + closing
        parts = self._parts(element, around)
        if tag in _FORMULAS and len(parts) == 2:
            return _FORMULAS[tag].format(*map(bracketed, parts))
        return FORMULA if tag in _FORMULAS or tag in _OTHER_FORMULAS else _SIGNS.get(tag, "".join(parts))

    def _parts(self, element: Element, around: _Surroundings) -> list[str]:
        return [self.of(child, around) for child in element if not child.tag.endswith("Pr")]

    def _paragraph(self, paragraph: Element, around: _Surroundings) -> str:
        text = "".join(self._parts(paragraph, replace(around, styles=self._styles.of_paragraph(paragraph))))
        boxes, notes, self._boxes, self._cited = self._boxes, self._cited, [], []
        # A paragraph whose end is deleted or hidden runs on into the next, and takes no number.
        deleted = any(setting(paragraph, f"pPr/rPr/{change}") for change in ("del", "moveFrom"))
        hidden = not text and setting(paragraph, "pPr/rPr/vanish") in ("true", "1", "on")
        if not (deleted or hidden):
            mark = self._lists.mark(paragraph)
            text = f"{mark}{text}\n"
        before = [self.of(box, _Surroundings(tinted=True)) for box in boxes]  # a shape may have any colour
        return "".join([*before, text, *(self.of(note, around) for note in notes)])

    def _is_tinted(self, element: Element) -> bool:
        match element.tag:
            case "document":
                return is_tint(setting(element, "background", "color"))
            case "tbl":
                styles = self._styles.chain(setting(element, "tblPr/tblStyle"))
                return has_tint([element], "tblPr") or has_tint(styles, ".//*")
            case "tc" | "p":
                return has_tint([element], f"{element.tag}Pr")
        return False

    def _drawing(self, drawing: Element) -> str:
        if boxes := drawing.findall(".//txbxContent"):
            self._boxes += boxes
            return ""
        if drawing.tag == "object":
            return "" if drawing.find("control") is not None else FORMULA
        # Lines, frames and whatever lies behind the text say nothing.
        is_image = any(part.tag in ("blip", "imagedata", "relIds") for part in drawing.iter())
        is_shape = not is_image and len(drawing) > 0
        return "" if is_shape or setting(drawing, "anchor", "behindDoc") in ("1", "true") else PICTURE
