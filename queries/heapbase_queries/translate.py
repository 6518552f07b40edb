"""Expression trees as SQL. NULL means "not decided by the table", and spreads by three-valued logic."""

from collections.abc import Callable, Mapping

from heapbase_builder.rules.expressions import COMPARISONS, PROBES, Const, Expr, Name, Op, involves, is_condition
from heapbase_builder.rules.intervals import Bounds, Box

_MACROS = {"//": "hb_div", "%": "hb_mod", "**": "hb_pow", "isqrt": "hb_isqrt", "digit_sum": "hb_digit_sum"}
_MACROS |= {"prime": "hb_prime", "min": "hb_min", "max": "hb_max"}
_FUNCTIONS = {"^": "xor", "abs": "abs", "gcd": "gcd", "min": "least", "max": "greatest"}


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def columns(names: list[str], prefix: str = "") -> list[str]:
    return [quote(prefix + name) for name in names]


class Translator:
    """Names are BIGINT columns, unless `names` has SQL for them. `probe` gives the SQL of a question's functions."""

    def __init__(
        self, box: Box, names: Mapping[str, str] | None = None, probe: Callable[[Op], str] | None = None
    ) -> None:
        self.bounds, self._names, self._probe = Bounds(box), names or {}, probe

    def number(self, expr: Expr) -> str:
        """A BIGINT."""
        return f"({self._sql(expr)})::BIGINT" if isinstance(expr, Const) else self._operand(expr)

    def condition(self, expr: Expr) -> str:
        """A BOOLEAN."""
        if isinstance(expr, Const):
            return "true" if expr.value else "false"
        return self._sql(expr) if is_condition(expr) else f"({self._sql(expr)} != 0)"

    def _operand(self, expr: Expr) -> str:
        return f"({self._sql(expr)})::BIGINT" if is_condition(expr) else self._sql(expr)

    def _sql(self, expr: Expr) -> str:
        if isinstance(expr, Const):
            return str(expr.value) if expr.value >= 0 else f"({expr.value})"
        if isinstance(expr, Name):
            return self._names.get(expr.name) or quote(expr.name)
        if expr.op in PROBES and self._probe:
            return self._probe(expr)
        if expr.op in ("and", "or"):
            return self._logic(expr)
        if expr.op == "not":
            return f"(NOT {self.condition(expr.args[0])})"
        if expr.op == "if":
            test, yes, no = self.condition(expr.args[0]), self.number(expr.args[1]), self.number(expr.args[2])
            if involves(expr.args[0], *PROBES):
                return f"(CASE {test} WHEN true THEN {yes} WHEN false THEN {no} END)"
            return f"(CASE WHEN {test} THEN {yes} ELSE {no} END)"
        return self._arithmetic(expr)

    def _logic(self, expr: Op) -> str:
        parts = [self.condition(arg) for arg in expr.args]
        joined = f" {expr.op.upper()} ".join(parts)
        if not any(self._is_risky(arg) for arg in expr.args[1:]):
            return f"({joined})"
        # Unlike AND and OR, CASE does not evaluate what an earlier part has ruled out.
        sign, verdict = ("NOT ", "false") if expr.op == "and" else ("", "true")
        early = " ".join(f"WHEN {sign}{part} THEN {verdict}" for part in parts[:-1])
        return f"(CASE {early} ELSE {joined if involves(expr, *PROBES) else parts[-1]} END)"

    def _is_risky(self, expr: Expr) -> bool:
        if isinstance(expr, Op) and involves(expr, *PROBES):
            return expr.op not in PROBES and any(map(self._is_risky, expr.args))
        return self.bounds.may_fail(expr)

    def _arithmetic(self, expr: Op) -> str:
        name, constant = expr.op, all(isinstance(arg, Const) for arg in expr.args)
        args = [self.number(arg) if constant else self._operand(arg) for arg in expr.args]
        plain_division = name in ("//", "%") and self.bounds(expr.args[0])[0] >= 0 and self.bounds(expr.args[1])[0] > 0
        if plain_division or name in ("+", "-", "*", "&", "|", *COMPARISONS):
            return f"({args[0]} {'=' if name == '==' else name} {args[1]})"
        if name in _FUNCTIONS and not (name in _MACROS and involves(expr, *PROBES)):
            return f"{_FUNCTIONS[name]}({', '.join(args)})"
        if not any(f"{macro}(" in arg for arg in args for macro in _MACROS.values()):
            return f"{_MACROS[name]}({', '.join(args)})"
        # A macro repeats its arguments, so nested ones would grow exponentially unless each is bound once.
        bound = ", ".join(f"hb_args[{place + 1}]" for place in range(len(args)))
        return f"list_transform([[{', '.join(args)}]], lambda hb_args: {_MACROS[name]}({bound}))[1]"


def uses_macros(sql: str) -> bool:
    return any(f"{macro}(" in sql for macro in _MACROS.values())
