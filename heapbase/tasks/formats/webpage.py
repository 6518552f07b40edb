"""The text of an HTML page, as a browser shows it. Nothing is fetched, and no script is run."""

import re
from collections import defaultdict
from dataclasses import replace
from xml.etree.ElementTree import Element

import lxml.etree

from heapbase.tasks.formats.mathml import formula_text
from heapbase.tasks.formats.signs import LATIN, PICTURE, TextLook, is_tint, is_tiny, is_white, letter_mark
from heapbase.tasks.formats.tables import table_text

_UNSEEN = re.compile("head|script|style|template|noscript|nav|button|select|textarea|del|s|strike")
_BLOCK = re.compile(
    "p|div|br|hr|h[1-6]|li|[uod]l|d[dt]|table|t[rdh]|pre|center|blockquote|section|article|header|footer"
)
# They stand in a table's text until it is whole.
_ROW_END, _CELL_END = "\x1e", "\x1d"
_ENDS = {"tr": _ROW_END, "td": _CELL_END, "th": _CELL_END}
# KaTeX and MathJax draw a formula beside its MathML or its TeX.
_DRAWN_FORMULAS = {"katex-html", "MathJax", "MathJax_Preview", "MathJax_CHTML", "MathJax_SVG", "MJX-TEX"}
_SPOKEN_SIGNS = {"меньше или равно": "≤", "больше или равно": "≥", "меньше": "<", "больше": ">"}
_SPOKEN_SIGNS |= {"левая круглая скобка": "(", "правая круглая скобка": ")", "плюс": "+", "минус": "−"}


def page_text(html: str) -> str:
    parser = lxml.etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.etree.fromstring(html.encode(), parser)
    if root is None:
        return ""
    lines = _PageText(root).text.splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


class _PageText:
    """Of style sheets it follows the page's own rules for one class, which is what word processors write."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, str] = defaultdict(str)
        # A rule that is not followed may put any colour behind white letters.
        tinted = root.find(".//link[@rel='stylesheet']") is not None
        sheets = re.sub(
            r"@media[^{}]{0,200}\{(?:[^{}]*+\{[^{}]*+\})*+", "", "".join(map(_own_text, root.iter("style")))
        )
        for rule in sheets.split("}"):
            selectors, _, declarations = rule.partition("{")
            for selector in selectors.split(","):
                if one_class := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                    self._rules[one_class[1]] += f"{declarations};"
                else:
                    tinted |= _has_tint(declarations.replace(" ", "").lower())
        self.text = self._of(root, TextLook(tinted=tinted), keeps_lines=False)

    def _of(self, element: Element, look: TextLook, *, keeps_lines: bool) -> str:
        tag, classes = element.tag, element.get("class", "").split()
        style = "".join([*(self._rules[name] for name in classes), element.get("style", "")]).replace(" ", "").lower()
        if tag == "script" and element.get("type", "").startswith("math/tex"):
            return _own_text(element)
        if _is_unseen(element, style) or _DRAWN_FORMULAS.intersection(classes):
            return ""
        if tag == "math":
            return formula_text(element)
        if tag in ("img", "svg", "object", "embed", "canvas"):
            return _picture(element)
        colour, size = _value(style, "color") or element.get("color"), _value(style, "font-size")
        look = replace(
            look,
            hidden=is_tiny(size) if size else look.hidden,
            white=is_white(colour) if colour else look.white,
            tinted=look.tinted or _has_tint(style) or is_tint(element.get("bgcolor", "")),
            raised=look.raised or tag == "sup" or "vertical-align:super" in style,
            lowered=look.lowered or tag == "sub" or "vertical-align:sub" in style,
            underlined=look.underlined or tag == "u" or "underline" in style,
            symbol_font=look.symbol_font or "font-family:symbol" in style or element.get("face") == "Symbol",
        )
        text = self._inside(element, look, keeps_lines=keeps_lines or tag == "pre" or "white-space:pre" in style)
        if tag == "table":
            rows = text.split(_ROW_END)
            text = table_text([row.split(_CELL_END) for row in rows])
        return f"\n{text}\n{_ENDS.get(tag, '')}" if _BLOCK.fullmatch(tag) else text

    def _inside(self, element: Element, look: TextLook, *, keeps_lines: bool) -> str:
        def shown(text: str | None) -> str:
            return look.show(text or "") if keeps_lines else look.show(re.sub(r"\s+", " ", text or ""))

        parts, number = [shown(element.text)], _number(element.get("start"), 1)
        for child in element:
            text = self._of(child, look, keeps_lines=keeps_lines)
            if child.tag == "li" and text.strip():
                number = _number(child.get("value"), number)
                text = f"\n{_mark(element, number)}{text.lstrip()}"
                number += 1
            parts += [text, shown(child.tail)]
        return "".join(parts)


def _own_text(element: Element) -> str:
    return element.text or ""


def _value(style: str, name: str) -> str:
    """The last that the declarations give to a property; "" if they give none."""
    values = re.findall(rf"(?:^|[;\s]){name}:([^;!]*)", style)
    return str(values[-1]).strip() if values else ""


def _has_tint(style: str) -> bool:
    return any(is_tint(_value(style, name)) for name in ("background", "background-color", "background-image"))


def _is_unseen(element: Element, style: str) -> bool:
    is_clear = _value(style, "opacity") == "0" or _value(style, "color") == "transparent"
    hidden = is_clear or "hidden" in element.attrib or re.search("display:none|visibility:hidden|line-through", style)
    return bool(hidden or _UNSEEN.fullmatch(element.tag))


def _number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() else default


def _mark(listed: Element, number: int) -> str:
    if listed.tag != "ol":
        return "– "
    return letter_mark(LATIN, number) if listed.get("type") in ("a", "A") else f"{number}. "


def _picture(image: Element) -> str:
    """Exam sites draw their formulas, and spell each one out in its `alt`."""
    spelled = image.get("alt", "").strip()
    if not spelled or not re.search("tex|math|formula", image.get("class", "") + image.get("src", "")[:200]):
        return PICTURE
    return re.sub("|".join(_SPOKEN_SIGNS), lambda words: _SPOKEN_SIGNS[words[0]], spelled.replace("\xad", ""))
