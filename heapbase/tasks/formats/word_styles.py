"""What a Word document keeps outside its text: formatting that comes from styles, and the marks of lists."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from heapbase.tasks.formats.signs import CYRILLIC, LATIN, TextLook, is_tint, is_white, letter_mark

_OFF = ("", "0", "false", "off", "none")
_LONGEST_CHAIN = 20
# In half-points. Smaller shifts only align a formula with its line.
_RAISED_FROM = 6
_TINY_SIZES = ("1", "2", "3", "4")


def setting(element: Element, path: str, attribute: str = "val") -> str:
    """The value at the path: "" where there is none, and "true" for a bare switch."""
    found = element.find(path)
    return "" if found is None else found.get(attribute, "true" if attribute == "val" else "")


def _inherited(chain: list[Element], path: str, attribute: str = "val") -> str:
    return next(filter(None, (setting(element, path, attribute) for element in chain)), "")


def has_tint(chain: list[Element], properties: str) -> bool:
    """Whether any of the elements has a shading among these properties, against which white letters show."""
    shadings = (shading for element in chain for shading in element.iterfind(f"{properties}/shd"))
    return any(is_tint(shading.get("fill", "")) or shading.get("val") == "solid" for shading in shadings)


class WordStyles:
    """The styles of one document."""

    def __init__(self, styles: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iterfind("style")}

    def chain(self, name: str) -> list[Element]:
        """A style, and those that it is based on."""
        chain: list[Element] = []
        while name in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[name])
            name = setting(chain[-1], "basedOn")
        return chain

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        return self.chain(setting(paragraph, "pPr/pStyle"))

    def look(self, run: Element, paragraph_styles: list[Element]) -> TextLook:
        run_styles = self.chain(setting(run, "rPr/rStyle"))
        chain = [run, *run_styles, *paragraph_styles]

        def is_on(name: str) -> bool:
            if own := setting(run, f"rPr/{name}"):
                return own not in _OFF
            # A switch that is on in both styles is off.
            by_run, by_paragraph = (_inherited(styles, f"rPr/{name}") for styles in (run_styles, paragraph_styles))
            return (by_run in _OFF) != (by_paragraph in _OFF)

        alignment, shift = _inherited(chain, "rPr/vertAlign"), _inherited(chain, "rPr/position")
        return TextLook(
            hidden=any(map(is_on, ("vanish", "strike", "dstrike"))) or _inherited(chain, "rPr/sz") in _TINY_SIZES,
            white=is_white(_inherited(chain, "rPr/color")),
            tinted=is_tint(_inherited(chain, "rPr/highlight")) or has_tint(chain, "rPr") or has_tint(chain, "pPr"),
            raised=alignment == "superscript" or (shift.isdecimal() and int(shift) >= _RAISED_FROM),
            lowered=alignment == "subscript",
            underlined=_inherited(chain, "rPr/u") not in _OFF,
            symbol_font=_inherited(chain, "rPr/rFonts", "ascii") == "Symbol",
        )


@dataclass
class _WordList:
    """The numbering of one of Word's lists.

    `counts` by depth are shared by all lists of one shape. A list's `restarts` apply once, at its first item.
    """

    levels: dict[int, Element]
    counts: dict[int, int]
    restarts: dict[int, int]


class WordLists:
    """The marks that Word puts before the paragraphs of lists. Ask for each paragraph once, in order."""

    def __init__(self, numbering: Element, styles: WordStyles) -> None:
        self._styles = styles
        self._lists: dict[str, _WordList] = {}
        shapes = {shape.get("abstractNumId"): shape for shape in numbering.iterfind("abstractNum")}
        linked = {link: shape for shape in shapes.values() if (link := setting(shape, "styleLink"))}
        counts: dict[Element, dict[int, int]] = {}
        for entry in numbering.iterfind("num"):
            shape = shapes.get(setting(entry, "abstractNumId"), entry)
            shape = linked.get(setting(shape, "numStyleLink"), shape)
            levels = {_depth(level): level for level in (*shape.iterfind("lvl"), *entry.iterfind("lvlOverride/lvl"))}
            overrides = entry.iterfind("lvlOverride[startOverride]")
            restarts = {_depth(override): int(setting(override, "startOverride")) for override in overrides}
            self._lists[entry.get("numId", "")] = _WordList(levels, counts.setdefault(shape, {}), restarts)

    def mark(self, paragraph: Element) -> str:
        chain = [paragraph, *self._styles.of_paragraph(paragraph)]
        listed = self._lists.get(_inherited(chain, "pPr/numPr/numId"))
        depth = int(_inherited(chain, "pPr/numPr/ilvl") or 0)
        if listed is None or depth not in listed.levels:
            return ""
        level, counts = listed.levels[depth], listed.counts
        following = counts[depth] + 1 if depth in counts else int(setting(level, "start") or 1)
        count = counts[depth] = listed.restarts.pop(depth, following)
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]
        kind = setting(level, "numFmt") or "decimal"
        if kind == "none":
            return ""
        if "russian" in kind or "Letter" in kind:
            return letter_mark(CYRILLIC if "russian" in kind else LATIN, count)
        if not kind.startswith("decimal"):
            return "– "
        mark = re.sub(r"%(\d)", lambda place: str(counts.get(int(place[1]) - 1, 1)), setting(level, "lvlText"))
        return f"{mark}. " if mark.isdecimal() else f"{mark} "


def _depth(level: Element) -> int:
    return int(level.get("ilvl", "0"))
