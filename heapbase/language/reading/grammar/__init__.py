"""The phrases of a statement. parser.py explains the notation, and data/vocabulary.txt has the words."""

from heapbase.language.reading.grammar import (  # noqa: F401
    claims,
    clauses,
    endings,
    examples,
    limits,
    moves,
    questions,
    rare_actions,
    rounding,
    setting,
    stock,
)
from heapbase.language.reading.grammar.common import GRAMMAR
from heapbase.language.reading.grammar.parser import Parse
from heapbase.language.reading.text.lexicon import Meaning
from heapbase.language.reading.text.sentences import Sentence
from heapbase.language.reading.text.vocabulary import concepts

# Words that a frame need not use. Whether they then say nothing is for certifying.py to judge.
_LIGHT = """, : - ( ) пусто такой так тот этот то в из к с за при для перед который что чем как бы кто он свой сам
    самый одновременно быть остаться мочь делать игра игрок следующий момент позиция значение число стол камень
    включительно целый примечание мера по_выбору в_течение"""
_RULES_LIGHT = f"{_LIGHT} причем количество пара тройка всего координата"
LIGHT = {
    "rules": concepts(_RULES_LIGHT),
    "new_goal": concepts(_RULES_LIGHT),
    "example": concepts(f"{_RULES_LIGHT} а у ; ITEM"),
    "question": concepts(f"{_LIGHT} у когда известно найденный различный удовлетворять всего"),
}
LIGHT["remark"] = LIGHT["question"] - {"мочь", "остаться", "камень", "игрок", "игра", "позиция", "следующий"}
# Words that have a use elsewhere in the grammar. They are let go only at a second try.
_IDLE = "известно говорить описать условие пусть найденный ответ ответьте вопрос задание результат решили разделитель"
IDLE = {
    "rules": concepts(f"""{_IDLE} играть фишка точка обозначать значит давать неизвестный запас новый единственный
        удовлетворять"""),
    "new_goal": frozenset(),
    "example": concepts(f"{_IDLE} играть фишка точка обозначать начало начинать на после ходить действие различный"),
    "question": concepts(f"{_IDLE} играть фишка точка начало начинать на по давать значит использовать пара"),
    "remark": frozenset(),
}


def parse(root: str, sentence: Sentence, *, lenient: bool = False) -> Parse:
    """`root` is a key of LIGHT."""
    light = LIGHT[root] | IDLE[root] if lenient else LIGHT[root]
    return GRAMMAR.parse(root, tuple(Meaning(token.kinds, token.value) for token in sentence), light)
