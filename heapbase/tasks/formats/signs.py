"""What all formats have besides plain letters: styled text, symbol fonts, list marks, and what cannot be extracted."""

import re
import unicodedata
from dataclasses import dataclass

MAX_CHARACTERS = 2_000_000

# These stand where the document says something that could not be extracted for sure.
FORMULA = "[формула]"
PICTURE = "[рисунок]"
UNKNOWN = "\ufffd"
# Unseen, it ends each line that a program recognised from a scan.
RECOGNISED = "\u2063"

# Of 255: a colour with no part darker than this does not show on paper.
WHITE_FROM = 250

LATIN = "abcdefghijklmnopqrstuvwxyz"
CYRILLIC = "абвгдежзиклмнопрстуфхцчшщэюя"

_TINY = {"pt": 2, "px": 3, "em": 0.2, "rem": 0.2, "%": 20}
_SYMBOL_FONT = {0xA3: "≤", 0xB3: "≥", 0xB9: "≠", 0x2D: "−", 0xB4: "×", 0xB8: "÷", 0xD7: "·", 0xBE: "—", 0xCE: "∈"}
_SYMBOL_FONT |= {0xAE: "→", 0xBC: "…", 0x5B: "[", 0x5D: "]"} | dict.fromkeys((0xB7, 0xA7, 0xD8, 0xFC), "•")
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE, _LOWER = str.maketrans("0123456789", _RAISED_DIGITS), str.maketrans(_RAISED_DIGITS, "0123456789")
# What some exporters write in place of Russian letters.
_LOOK_ALIKES = str.maketrans("ѐĸ", "ёк")
# A picture or an unknown sign that begins a list's item, before «добавить», «Петя» or «у Вани».
_UNKNOWN_BULLET = re.compile(rf"([:;] *+\n\s*+)(?:{UNKNOWN}|{re.escape(FORMULA)}) *+(?=[А-Я][а-я]|у |[а-я]+[аи]ть\b)")


@dataclass(frozen=True)
class TextLook:
    """The formatting that changes what a piece of text says. `white` letters show only where it is `tinted` behind."""

    hidden: bool = False
    white: bool = False
    tinted: bool = False
    raised: bool = False
    lowered: bool = False
    underlined: bool = False
    symbol_font: bool = False

    @property
    def is_seen(self) -> bool:
        return not self.hidden and (self.tinted or not self.white)

    def show(self, text: str) -> str:
        if not self.is_seen:
            return " " if text.isspace() and not self.hidden else ""
        if self.symbol_font:
            text = "".join(symbol(ord(sign)) if 0xA0 < ord(sign) < 0x100 else sign for sign in text)
        if self.underlined and text.strip() in ("<", ">"):
            return text.replace("<", "≤").replace(">", "≥")
        # The ending of «1-й» may be raised too.
        if not (self.raised or self.lowered) or not re.search("[0-9A-Za-z]", text):
            return text
        if self.lowered:
            return f"_{text}"
        return text.translate(_RAISE) if re.fullmatch(r"[\d\s.,;]+", text) else f"^{bracketed(text.strip())} "


def is_white(colour: str) -> bool:
    """Of a colour as CSS, Word and OpenDocument write it."""
    colour = colour.strip().lower().removeprefix("#")
    if parts := re.fullmatch(r"rgba?\((\d{1,3}),(\d{1,3}),(\d{1,3})(?:,[\d.]+)?\)", colour):
        return min(map(int, parts.groups())) >= WHITE_FROM
    if re.fullmatch("[0-9a-f]{6}", colour):
        return min(bytes.fromhex(colour)) >= WHITE_FROM
    return colour in ("white", "fff")


def is_tint(background: str) -> bool:
    """Whether white letters would show against this background."""
    return background.strip().lower() not in ("", "none", "auto", "transparent") and not is_white(background)


def is_tiny(size: str) -> bool:
    """Of a font's size, such as «1pt» or «0»: nobody could read it."""
    measured = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?)(pt|px|r?em|%)?", size.strip())
    return measured is not None and float(measured[1]) <= _TINY.get(measured[2], 0)


def symbol(code: int) -> str:
    """A character of the font Symbol, by its code there or by that code's place in the private area."""
    code &= 0xFF
    return _SYMBOL_FONT.get(code, chr(code) if 0x20 <= code < 0x3F and chr(code) not in "\"$'" else UNKNOWN)


def bracketed(part: str) -> str:
    """A part of a fraction or a power, fit to be written in one line."""
    return part if part.isalnum() or not part else f"({part})"


def letter_mark(alphabet: str, number: int) -> str:
    return f"{alphabet[(number - 1) % len(alphabet)]}) "


def tidied(text: str) -> str:
    """Extracted text with its powers as 10^3, and no character that only one font can show."""
    text = re.sub(f"[{_RAISED_DIGITS}]+", lambda power: "^" + power[0].translate(_LOWER), text)
    text = re.sub("[\uf020-\uf0ff]", lambda sign: symbol(ord(sign[0])), text)
    # Word's PDFs hold each letter of a formula twice.
    text = re.sub("([\U0001d400-\U0001d6a3])\\1?", lambda letter: unicodedata.normalize("NFKC", letter[1]), text)
    text = re.sub("[\0-\x08\x0e-\x1f\ud800-\uf8ff]", UNKNOWN, re.sub("\xad(?!\n)|[\u200b\ufeff]", "", text))
    return _UNKNOWN_BULLET.sub(r"\1– ", unicodedata.normalize("NFC", text).translate(_LOOK_ALIKES))
