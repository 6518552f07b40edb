"""The phrases of a statement. parser.py explains the notation, and text/vocabulary.py has the words."""

from heapbase.statements.grammar import endings, examples, limits, moves, questions, claims, setting, stock  # noqa: F401
from heapbase.statements.grammar.common import GRAMMAR, phrase
from heapbase.statements.parser import Parse
from heapbase.statements.text.morphology import Meaning
from heapbase.statements.text.sentences import Sentence

# Words that mean nothing by themselves. A rule may still ask for one.
_LIGHT = """, : - ( ) пусто такой так тот этот то а в из к с у за при для перед который что чем как бы кто он свой сам
    самый одновременно быть остаться мочь делать игра игрок следующий момент позиция значение число стол камень
    включительно целый"""
_RULES_LIGHT = f"{_LIGHT} ; ITEM причем количество пара тройка всего сначала координата"
LIGHT = {
    "rules": frozenset(_RULES_LIGHT.split()),
    "example": frozenset(_RULES_LIGHT.split()),
    "question": frozenset(f"{_LIGHT} когда известно найденный различный удовлетворять всего".split()),
}

phrase("rules", "то_есть? statement (! (и | то_есть | ',' | ';' | причем | а)* statement)*")


def parse(root: str, sentence: Sentence) -> Parse:
    """`root` is "rules", "example" or "question"."""
    return GRAMMAR.parse(root, tuple(Meaning(token.kinds, token.value) for token in sentence), LIGHT[root])
