"""Text to expression trees. Python's own parser finds the structure; nothing is ever evaluated by it."""

import ast
import re
import warnings
from collections.abc import Mapping
from functools import reduce
from itertools import islice, pairwise
from typing import NoReturn

from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins
from heapbase_builder.rules.expressions import (
    QUANTIFIERS,
    Const,
    Expr,
    Op,
    all_of,
    any_of,
    as_condition,
    ceil_div,
    is_condition,
    op,
    walk,
)

Scope = Mapping[str, Expr]

_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "…": ".."})
_BINARY: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
_FUNCTIONS = {"abs": 1, "min": 2, "max": 2, "gcd": 2, "isqrt": 1, "ceil_div": 2, "digit_sum": 1, "prime": 1}
_DEPTH_PROBES = ("wins_in", "loses_in", "wins_within", "loses_within")
_PLAIN_PROBES: dict[str, Expr] = {
    "wins": Op("win"),
    "loses": Op("loss"),
    "unlucky": UNLUCKY,
    **{name: Op(name) for name in ("draws", "finished", "winner", "plies", "depth")},
}
_BIGGEST_DEPTH = 10**9


def tidy(text: str) -> str:
    """Typographic signs and any white space, as a keyboard has them."""
    return " ".join(text.translate(_SIGNS).split())


class Parser:
    """One text. `scope` gives the meaning of its names; `after_move` does inside some_move(), and admits probes."""

    def __init__(self, text: str, place: str, scope: Scope, after_move: Scope | None = None) -> None:
        if len(text) > limits.EXPRESSION_CHARACTERS:
            raise LimitError(Message("formula.too_long", place=place, limit=limits.EXPRESSION_CHARACTERS))
        self._text, self._place, self._scope, self._after_move = tidy(text), place, scope, after_move
        self._depth = self._moves_deep = 0

    def expression(self) -> Expr:
        return self._root(self._parse("eval").body)  # type: ignore[attr-defined]

    def condition(self) -> Expr:
        return as_condition(self.expression())

    def expressions(self) -> list[Expr]:
        """Expressions with commas between them."""
        return [self._root(node) for node in _items(self._parse("eval").body)]  # type: ignore[attr-defined]

    def assignments(self, fields: list[str]) -> dict[str, Expr]:
        assigned: dict[str, Expr] = {}
        for statement in self._parse("exec").body:  # type: ignore[attr-defined]
            targets: list[ast.expr]
            values: list[ast.expr]
            if isinstance(statement, ast.AugAssign):
                change = ast.BinOp(statement.target, statement.op, statement.value)
                targets, values = [statement.target], [ast.copy_location(change, statement)]
            elif isinstance(statement, ast.Assign) and len(statement.targets) == 1:
                targets, values = _items(statement.targets[0]), _items(statement.value)
            else:
                self._fail(statement, Message("formula.not_a_move"))
            if len(targets) != len(values):
                self._fail(statement, Message("formula.uneven_assignment", names=len(targets), values=len(values)))
            for target, value in zip(targets, values, strict=True):
                name = ast.unparse(target).lower()
                if name not in fields:
                    self._fail(target, Message("formula.not_settable", name=name, hint=did_you_mean(name, fields)))
                if name in assigned:
                    self._fail(target, Message("formula.set_twice", name=name))
                assigned[name] = self._root(value)
        return assigned

    def _parse(self, mode: str) -> ast.AST:
        if not self._text:
            raise InputError(Message("formula.empty", place=self._place))
        unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", lambda quoted: " " * len(quoted[0]), self._text)
        if strange := re.search(r"[^ -~]|[#\\]", unquoted):
            code = "formula.strange_letter" if strange[0].isalpha() else "formula.strange_character"
            self._fail(strange.start(), Message(code, character=repr(strange[0])))
        source = "".join(low if low != " " else sign for low, sign in zip(unquoted.lower(), self._text, strict=True))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree = ast.parse(source, mode=mode)
        except SyntaxError as error:
            column = (error.offset or len(source) + 1) - 1
            self._fail(column, Message("formula.unreadable", hint=_syntax_hint(source, error, mode)))
        except (ValueError, RecursionError, MemoryError):
            self._fail(0, Message("formula.unreadable", hint=Message("formula.hint_nested")))
        return tree

    def _fail(self, where: ast.AST | int, message: Message) -> NoReturn:
        column = where if isinstance(where, int) else getattr(where, "col_offset", 0)
        first = max(0, column - 60)
        text, indent = self._text[first : first + 100], " " * (column - first)
        raise InputError(Message("formula.at", place=self._place, problem=message, text=text, indent=indent))

    def _root(self, node: ast.expr) -> Expr:
        expr = self._convert(node)
        if next(islice(walk(expr), limits.EXPRESSION_NODES, None), None) is not None:
            raise LimitError(Message("formula.too_many_operations", place=self._place, limit=limits.EXPRESSION_NODES))
        return expr

    def _convert(self, node: ast.expr) -> Expr:
        self._depth += 1
        if self._depth > limits.EXPRESSION_DEPTH:
            raise LimitError(Message("formula.too_deep", place=self._place, limit=limits.EXPRESSION_DEPTH))
        expr = self._node(node)
        self._depth -= 1
        return expr

    def _node(self, node: ast.expr) -> Expr:
        match node:
            case ast.Constant(value=int(number)):
                if number > limits.INT_MAX:
                    self._fail(node, Message("formula.overflow"))
                return Const(int(number))
            case ast.Name():
                return self._name(node)
            case ast.UnaryOp(op=sign, operand=operand):
                value = self._convert(operand)
                if isinstance(sign, ast.Not):
                    return op("not", as_condition(value))
                if isinstance(sign, ast.UAdd):
                    return value
                return op("-", -1 if isinstance(sign, ast.Invert) else 0, value)
            case ast.BinOp():
                return self._binary(node)
            case ast.BoolOp(op=sign, values=values):
                return _logic(isinstance(sign, ast.And), [self._convert(value) for value in values])
            case ast.Compare(left=left, ops=signs, comparators=rest):
                for middle in rest[:-1]:
                    bitwise = isinstance(middle, ast.BinOp) and isinstance(middle.op, ast.BitOr | ast.BitAnd)
                    if bitwise and not self._text[: middle.col_offset].rstrip().endswith("("):
                        self._fail(middle, Message("formula.bits"))
                pairs = zip(signs, pairwise([left, *rest]), strict=True)
                converted: dict[ast.expr, Expr] = {}
                return all_of(*(self._compare(sign, *pair, converted) for sign, pair in pairs))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return op("if", as_condition(self._convert(test)), self._convert(body), self._convert(orelse))
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                return self._call(node, name, args)
        self._fail(node, Message("formula.not_allowed"))

    def _name(self, node: ast.Name) -> Expr:
        scope = (self._after_move or {}) if self._moves_deep else self._scope
        if node.id in scope:
            return scope[node.id]
        if node.id in ("true", "false"):
            return Const(int(node.id == "true"))
        if node.id in self._scope:
            self._fail(node, Message("formula.start_name", name=node.id))
        if self._after_move is not None and node.id in _PLAIN_PROBES:
            self._fail(node, Message("formula.is_a_function", name=node.id))
        self._fail(node, Message("formula.unknown_name", name=node.id, hint=did_you_mean(node.id, scope)))

    def _binary(self, node: ast.BinOp) -> Expr:
        left, right = self._convert(node.left), self._convert(node.right)
        if isinstance(node.op, ast.LShift | ast.RShift):
            return op("*" if isinstance(node.op, ast.LShift) else "//", left, op("**", 2, right))
        if type(node.op) not in _BINARY:
            self._fail(node.left.end_col_offset or 0, Message("formula.not_whole"))
        return op(_BINARY[type(node.op)], left, right)

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr, converted: dict[ast.expr, Expr]) -> Expr:
        subject = converted[left] if left in converted else self._convert(left)
        if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, ast.Tuple | ast.List | ast.Set):
            member = any_of(*(op("==", subject, self._convert(item)) for item in right.elts))
            return member if isinstance(sign, ast.In) else op("not", member)
        if type(sign) not in _BINARY:
            self._fail(right, Message("formula.bad_comparison"))
        converted[right] = self._convert(right)
        return op(_BINARY[type(sign)], subject, converted[right])

    def _call(self, node: ast.expr, name: str, args: list[ast.expr]) -> Expr:
        probes = [*_DEPTH_PROBES, *_PLAIN_PROBES, *QUANTIFIERS]
        if name in probes:
            if self._after_move is None:
                self._fail(node, Message("formula.only_in_question", name=name))
            return self._probe(node, name, args)
        if name not in _FUNCTIONS:
            known = [*_FUNCTIONS, *(() if self._after_move is None else probes)]
            self._fail(node, Message("formula.unknown_function", name=name, hint=did_you_mean(name, known)))
        values = [self._convert(arg) for arg in args]
        if name in ("min", "max", "gcd") and 2 < len(values) <= limits.FIELDS:
            return reduce(lambda left, right: op(name, left, right), values)
        if len(values) != _FUNCTIONS[name]:
            self._fail(node, Message("formula.argument_count", name=name, needed=_FUNCTIONS[name], given=len(values)))
        if name == "ceil_div":
            return ceil_div(*values)
        return op(name, *values)

    def _probe(self, node: ast.expr, name: str, args: list[ast.expr]) -> Expr:
        if name in _PLAIN_PROBES:
            if args:
                self._fail(node, Message("formula.no_arguments", name=name))
            return _PLAIN_PROBES[name]
        if name in _DEPTH_PROBES:
            depth = self._convert(args[0]) if len(args) == 1 else None
            if not isinstance(depth, Const) or not 0 <= depth.value <= _BIGGEST_DEPTH:
                self._fail(node, Message("formula.needs_depth", name=name))
            claim = Wins if name.startswith("wins") else Loses
            return claim(depth.value, within=name.endswith("_within")).condition
        labels = [arg.value for arg in args[1:] if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
        if len(labels) != len(args) - 1:
            self._fail(node, Message("formula.needs_condition", name=name))
        self._moves_deep += 1
        if self._moves_deep > limits.NESTED_MOVES:
            raise LimitError(Message("formula.too_far_ahead", place=self._place, limit=limits.NESTED_MOVES))
        condition = as_condition(self._convert(args[0]))
        self._moves_deep -= 1
        return Op(name, (condition,), tuple(labels))


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]


def _logic(conjunction: bool, parts: list[Expr]) -> Expr:
    """As in Python, `x or 5` is a number."""
    join = all_of if conjunction else any_of
    if all(map(is_condition, parts)):
        return join(*parts)
    if conjunction:
        return op("if", join(*parts[:-1]), parts[-1], 0)
    if len(parts) > limits.EXPRESSION_DEPTH:
        raise LimitError(Message("formula.too_many_ors", limit=limits.EXPRESSION_DEPTH))
    return reduce(lambda rest, part: op("if", as_condition(part), part, rest), reversed(parts))


def _syntax_hint(source: str, error: SyntaxError, mode: str) -> Message:
    if "=>" in source or "=<" in source:
        return Message("formula.hint_order")
    if mode == "eval" and re.search(r"(?<![<>=!])=(?!=)", source):
        return Message("formula.hint_equals")
    if "&&" in source or "||" in source:
        return Message("formula.hint_logic")
    if re.search(r"\b\d+[a-z]", source):
        return Message("formula.hint_product")
    if source[-1] in "+-*/%<>=":
        return Message("formula.hint_short")
    return Message("formula.hint_syntax", python=error.msg)


def has_caret_for_power(text: str) -> bool:
    """Whether a valid expression, move or range has `^2` or `^3`, which is seldom meant as XOR."""
    if "^" not in text:
        return False
    from tokenize import generate_tokens

    tokens = (token.string for token in generate_tokens(iter([tidy(text).replace("..", " ")]).__next__))
    return any(sign in ("^", "^=") and number in ("2", "3") for sign, number in pairwise(tokens))


def parse_range(text: str | int, place: str, scope: Scope) -> tuple[Expr | None, Expr | None]:
    """The ends of "low..high"; an end that is left out is None."""
    ends = tidy(str(text)).split("..")
    if len(ends) > 2 or (re.fullmatch(r"\d+ ?[-:] ?\d+", ends[0]) and len(ends) == 1):
        raise InputError(Message("formula.not_a_range", place=place, text=text))
    low, high = (
        Parser(end, place, scope).expression() if end.strip() or len(ends) == 1 else None for end in (ends[0], ends[-1])
    )
    if isinstance(low, Const) and isinstance(high, Const) and low.value > high.value:
        raise InputError(Message("formula.empty_range", place=place, low=low.value, high=high.value))
    return low, high


def parse_bounds(text: str | int, place: str) -> tuple[int, int]:
    """The ends of a closed range of plain numbers."""
    low, high = parse_range(text, place, {})
    if not (isinstance(low, Const) and isinstance(high, Const)):
        raise InputError(Message("formula.needs_numbers", place=place, text=text))
    return low.value, high.value
