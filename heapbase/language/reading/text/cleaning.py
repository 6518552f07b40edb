"""Undo what copying did to the characters, keeping each one's offset in the original text."""

import html
import re
import unicodedata
from functools import lru_cache

_SIGNS = {"⩽": "≤", "≦": "≤", "\uf0a3": "≤", "⩾": "≥", "≧": "≥", "\uf0b3": "≥", "№": "№", "…": "…", "ё": "е", "Ё": "Е"}
_SIGNS |= dict.fromkeys("−–—―‒\uf02d", "–") | dict.fromkeys("‐‑", "-") | dict.fromkeys("×·⋅∗∙", "*")
_SIGNS |= dict.fromkeys("•●▪■◦○‣⁃►➢✓\uf0b7\uf0a7", "•") | dict.fromkeys("\r\v\x85\u2028\u2029", "\n")
_SIGNS |= dict.fromkeys("«»\"“”„'‘’`$|", " ") | {"⁄": "/", "½": " 1/2", "⅓": " 1/3", "¼": " 1/4", "⅔": " 2/3"}
_SIGNS |= {"➕": "+", "➖": "–", "✖": "*", "➗": "/"}
_SIGNS |= {sign: f"^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_LATEX = {"le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "lt": "<", "gt": ">"}
_LATEX |= {"ne": "≠", "neq": "≠", "cdot": "*", "times": "*", "in": "∈", "item": "•", "ldots": "…", "dots": "…"}
_LATEX_STYLE = r"text\w{0,4}|math\w{2,4}|emph|bf|it|rm|left|right|q?quad|displaystyle|noindent|par|newline|underline"
_TAGS = "p|br|b|i|u|em|strong|span|div|li|ul|ol|var|td|tr|table|tbody|font|nobr|h[1-6]"
_MARKUP = re.compile(
    rf"""(?P<entity>&\#?\w{{2,8}};)
    | (?P<item><li>) | (?P<line></?(?:p|br|div|tr|h[1-6])\ ?/?>|\\\\(?=\s))
    | </?(?:{_TAGS})(?:\ [a-z-]+=[^<>]{{0,200}})?/?>
    | \\(?:begin|end)\{{\w{{1,20}}\}} | \\(?:{_LATEX_STYLE})(?![a-z]) | \\[()\[\],;!\ ] | \\(?=[.*_-])
    | \[(?=[^\]\n]{{1,80}}\]\([^\s)]{{0,200}}[./]) | \]\([^\s)]{{0,200}}[./][^\s)]{{1,200}}\)  # a link in Markdown
    | \|(?P<modulus>[A-Z][ ]?[-−–+][ ]?[A-Z\d]{{1,9}})\|
    | \\[dt]?frac\{{(?P<top>\d{{1,9}})\}}\{{(?P<bottom>\d{{1,9}})\}}
    | \\(?P<command>{"|".join(_LATEX)})(?![a-z])
    | (?P<colour>\x1b\[[\d;]{{0,20}}m) | (?P<unseen>[{{}}]|(?<!~)~(?!~))""",
    re.VERBOSE,
)
_EMPHASIS = re.compile(r"(?<![\w)*])(\*{1,3})(?=[^\s*])[^*\n]{1,300}(?<=[^\s,])(\1)(?![\d*])")
_BLANKS = re.compile(
    r"""^[ \t]{0,8}(?:\#{1,6}|//(?!\d)|>(?=[ ][^\d ]))  # comments in code, headings and quotations
    | (?<!\S)\#\d{3,8}\b  # a task's number on a site
    | &%end_page&% | Решение:?[ ]{0,3}_{3,}+ | \*{2,}+(?!\d) | _++ | [-=–]{3,}+
    | \((?:[А-ЯA-Z]\.[ ]?){1,2}[ ]?[А-Я][а-я]{2,20}(?:,[ ]г\.[ ]?[А-Я][а-я-]{2,20})?\)  # an author
    | (?:Копирование|Публикация|Распространение|Перепечатка)[^.]{0,120}?(?:запрещен[аоы]|не\sдопускается)\.?
    | Разрешается\sсвободное\sкопирование[^.]{0,60}?целях\.?
    | Все[ ]права[ ]защищены\.? | \(\d[ ]балл[аов]{0,2}\) | \(№[ ]?\d{1,8}\) | \(Уровень:?[ ][А-Яа-я]{3,12}\)
    | (?:Впишите|Введите|Запишите)\s{1,3}(?:правильный|верный|ваш|численный|числовой)\s{1,3}ответ\.?
    | (?:Добавить|Добавлено)[ ]в[ ](?:избранное|вариант|подборку|закладки) | Номер:[ ]?[\dA-F]{4,8}\b
    | Не\s{1,3}забудьте\s{1,3}перенести\s{1,3}все\s{1,3}ответы[^.]{0,120}\.
    | ^(?:Пока[ ]нет[ ]ответа|Ответ[ ]сохранен|Отметить[ ]вопрос|Текст[ ]вопроса)[ ]{0,3}$  # a quiz in Moodle
    | Статус[ ]задания:[ ]?(?:НЕ[ ])?(?:РЕШЕНО|ВЕРНО|НЕВЕРНО)
    | \([Сс]м\.[ ]?(?:выше|ниже|задание[ ]\d{1,2})\) | \(задание[ ](?:19|20|21)\)
    | \((?:ход|команда|действие)[ ](?:[АБВГABCD]|№[ ]?\d)\)  # a name given to a move
    | ^(?:Впишите|Введите|Запишите)[ ]ответ:?$ | ^[ ]{0,3}i(?=[ ]{0,3}(?:$|Номер))  # the icon of a hint
    | Федеральная\s{1,3}служба\s{1,3}по\s{1,3}надзору[\sа-я]{1,40}науки(?:\s{1,3}Российской\s{1,3}Федерации)?
    | (?:Ваш[ ]о|Правильный[ ]о|Верный[ ]о|О)твет(?:[ ]?:[ \d_,;]{0,80}\.?|[ ]?\.?(?=[ ]{0,9}$))""",
    re.VERBOSE | re.MULTILINE,
)
_ADDRESS = re.compile(
    r"https?://\S{1,300}|(?<![\w.@-])(?:[a-z0-9-]{1,40}\.){1,4}(?:ru|com|org|net|online|me|su|io|info|pro)\b(?:/\S{0,200})?"
    r"|(?<!\w)@[a-z]\w{3,40}",
    re.IGNORECASE,
)
_BLOCK_COMMENT = re.compile(r"^[ \t]{0,8}/\*.*?(?:\*/|\Z)", re.MULTILINE | re.DOTALL)
_COMMENT_STARS = re.compile(r"^[ \t]{0,8}/?\*++/?|\*/\Z", re.MULTILINE)
# Signs of prohibition are no ornament.
_PICTURE = re.compile(r"(?![❌🚫⛔❎])[\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]")
_BULLET_PICTURE = re.compile(
    rf"^([ ]{{0,8}}){_PICTURE.pattern}(?![ ]{{0,3}}(?:Задани|Задач|Вопрос|№|\d\d[.)]))", re.MULTILINE
)
_CHAT_LINE = re.compile(r"^\[\d[\d.,: ]{4,24}\] [^\n:]{1,40}:", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^>(?=\s)", re.MULTILINE)
_SCANNED_ZA = re.compile(r"(?<!\w)3[аa](?=[ ](?:один|свой|каждый|ход)\b)")
_LATIN_LINE = re.compile(r"^[ \f]{0,9}[a-z][a-z. ]{1,60}$", re.MULTILINE)
# Stands where furniture was: whatever else is on that line may be furniture too.
FURNITURE_MARK = "©"
# Stands for the bars of |K - S|. Other bars are the rules of a table.
MODULUS_MARK = "¦"


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    if character in "\n\f":
        return character
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cf", "Mn") or character == "¬":
        return ""
    return unicodedata.normalize("NFKC", character)


def clean(text: str) -> tuple[str, list[int]]:
    """Plain text, and for each of its characters the offset in `text`."""
    characters: list[str] = []
    offsets: list[int] = []

    def put(piece: str, at: int) -> None:
        characters.extend(piece)
        offsets.extend([at] * len(piece))

    def copy(start: int, end: int) -> None:
        for at in range(start, end):
            if text[at] == "\u0306" and characters and characters[-1] in "иИ":
                characters[-1] = "й" if characters[-1] == "и" else "Й"
            elif text[at : at + 2] == "\xad\n":
                put("-", at)
            elif text[at : at + 2] != "\r\n":
                put(_plain(text[at]), at)

    done = 0
    for markup in _MARKUP.finditer(text):
        copy(done, markup.start())
        put(_unmarked(markup), markup.start())
        done = markup.end()
    copy(done, len(text))
    return _without_furniture("".join(characters)), offsets


def _unmarked(markup: re.Match[str]) -> str:
    if markup["entity"]:
        return "".join(map(_plain, html.unescape(markup["entity"])))
    if markup["colour"]:
        return ""
    if markup["modulus"]:
        return MODULUS_MARK + "".join(map(_plain, markup["modulus"])) + MODULUS_MARK
    if markup["top"]:
        return f" {markup['top']}/{markup['bottom']} "
    if markup["command"]:
        return _LATEX[markup["command"]]
    return "\n•" if markup["item"] else "\n" if markup["line"] else " "


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _without_furniture(text: str) -> str:
    """Blanks take the place of what is removed, so that offsets hold."""
    text = _BLOCK_COMMENT.sub(lambda comment: _COMMENT_STARS.sub(_blank, comment[0]), text)
    text = _PICTURE.sub(_blank, _BULLET_PICTURE.sub(r"\1•", _SCANNED_ZA.sub("За", text)))
    text = _CHAT_LINE.sub(lambda found: ".".ljust(len(found[0])), text)
    if len(_QUOTE_MARK.findall(text)) > 2:  # One or two may be signs of comparison that were wrapped.
        text = _QUOTE_MARK.sub(_blank, text)
    text = _EMPHASIS.sub(lambda found: found[0].replace("*", " "), text)
    text = _BLANKS.sub(_blank, text)
    addresses = " ".join(list(dict.fromkeys(_ADDRESS.findall(text)))[:20]).replace(".", " ")

    def scrap(line: re.Match[str]) -> str:
        """A watermark comes out of a PDF in pieces."""
        is_piece = line[0].replace(".", " ").strip() in addresses
        return FURNITURE_MARK.ljust(len(line[0])) if is_piece else line[0]

    text = _LATIN_LINE.sub(scrap, text)
    return _ADDRESS.sub(lambda found: FURNITURE_MARK.ljust(len(found[0])), text)
