"""A MathML formula in one line, for pages and OpenDocument files."""

from xml.etree.ElementTree import Element

from heapbase.tasks.formats.signs import FORMULA, bracketed

_PAIRS = {"mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}"}
_IN_A_ROW = ("math", "semantics", "mrow", "mstyle", "mpadded", "mspace", "mi", "mn", "mo", "mtext")


def formula_text(element: Element) -> str:
    parts = [formula_text(child) for child in element if not child.tag.startswith("annotation")]
    if element.tag in _PAIRS and len(parts) == 2:
        return _PAIRS[element.tag].format(*map(bracketed, parts))
    if element.tag == "mfenced":
        return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    if element.tag == "mtext":
        return f" {element.text or ''} "
    return (element.text or "").strip() + "".join(parts) if element.tag in _IN_A_ROW else FORMULA
