"""A parser for phrases that combine. It finds every reading of a sentence, and accounts for every word.

A pattern is written over the vocabulary's concepts:

    добавить ','       a concept; a sign
    N  2  1й           a token that carries a value; a certain number; a certain ordinal
    move               another rule
    a b   a | b   (a)  sequence, choice, grouping
    a?  a*  a+         optional, repeated. `(a | b | c)+` is free word order
    key:a              the value of `a` fills the slot `key`
    @key  @key=text    fill a slot with True, or with a text
    ~a                 `a` comes at once, with no light word before it
    ^a                 the next token is not the concept `a`
    %a                 nor is it among the light words that come next
    !                  this reading is less likely

A rule without an action hands its slots on. An action takes them as keyword arguments, and its result fills the slot
named after the rule. It is not called, and the reading fails, if a slot has no parameter or has two different values;
a parameter whose default is `()` collects all of them. So nothing that was matched can be dropped unnoticed.

Light words may be passed over; every other word must be matched. The reading that matches most words wins, and all
that are as good are kept. The parser only proposes: it reports the words that it passed over, for others to judge.
"""

import inspect
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from msgspec import Struct

from heapbase.language.reading.text.lexicon import SHADES, Meaning

MAX_SENTENCE_TOKENS = 250
# A bound on the work for each word keeps the time linear whatever the text. Real sentences need a small part of it.
_STEPS_PER_TOKEN = 800
# A step costs more as a reading grows, and counts for more beyond this many slots.
_USUAL_SLOTS = 12
# A score is so many points, plus a bit for each word that was matched: adding two scores does both jobs.
_POINT = 1 << MAX_SENTENCE_TOKENS
_PENALTY = 3 * _POINT
_ANY_SLOT = "**"

Slots = tuple[tuple[str, Hashable], ...]
Readings = dict[tuple[int, Slots], int]
Action = TypeVar("Action", bound=Callable[..., Hashable])


class _Pattern:
    """A node of a pattern. Once it is `prepared`, it knows the words that it can begin with, and if it may be empty.

    `is_mute`: when it is empty it does nothing, such as fill a slot.
    """

    __slots__ = ("action", "first", "is_mute", "op", "optional", "parts", "prepared", "text")

    def __init__(self, op: str, text: str, parts: list["_Pattern"]) -> None:
        self.op, self.text, self.parts = op, text, parts
        self.action: _Builder | None = None
        self.first: frozenset[str] = frozenset()
        self.optional = self.is_mute = self.prepared = False

    def prepare(self) -> None:
        """This is put off until the node is tried: most statements need a small part of the grammar."""
        self.prepared = True
        self.first = frozenset([self.text] if self.op == "word" else [])
        self.optional = self.op in ("?", "*", "@", "!", "^", "%", "sequence")
        for part in self.parts:
            if not part.prepared:
                part.prepare()
            self.first |= part.first
            if self.op != "sequence":
                self.optional |= part.optional
            elif not part.optional:
                self.optional = False
                break
        self.is_mute = self.op in ("?", "*") and not self.parts[0].optional


class _Builder:
    """Calls an action with the slots that its pattern filled."""

    def __init__(self, function: Callable[..., Hashable]) -> None:
        self.function = function

    @cached_property
    def defaults(self) -> dict[str, object]:
        parameters = inspect.signature(self.function).parameters.values()
        return {_ANY_SLOT if each.kind is each.VAR_KEYWORD else each.name: each.default for each in parameters}

    def __call__(self, slots: Slots) -> Hashable:
        arguments: dict[str, Any] = {}
        for key, value in slots:
            if self.defaults.get(key) == ():
                arguments[key] = (*arguments.get(key, ()), value)
            elif not (key in self.defaults or _ANY_SLOT in self.defaults) or arguments.setdefault(key, value) != value:
                return None
        needed = (name for name, default in self.defaults.items() if default is inspect.Parameter.empty)
        return self.function(**arguments) if all(name in arguments or name == _ANY_SLOT for name in needed) else None


class Parse(Struct, frozen=True):
    """The best readings, and the indexes of the words that the first leaves `unused`.

    If there is none, `stuck_at` is the first word that no reading got past, unless the words were `too_hard` to
    go through.
    """

    readings: tuple[tuple[Any, ...], ...] = ()
    unused: tuple[int, ...] = ()
    stuck_at: int = 0
    too_hard: bool = False


class _TooHardError(Exception):
    pass


class Grammar:
    """Named patterns, and the parser for them.

    `gist` gives what matters of a reading: those that differ in nothing else are not told apart.
    """

    def __init__(self, gist: Callable[[tuple[Any, ...]], object]) -> None:
        self._gist = gist
        self._rules: dict[str, _Pattern] = {}
        self._nodes: list[_Pattern] = []
        self.parse = lru_cache(maxsize=2048)(self._parse)

    def phrase(self, name: str, pattern: str, action: Callable[..., Hashable] | None = None) -> None:
        """One more way to say `name`. An action that returns None refuses the reading."""
        pieces = re.findall(r"'[^']+'|@\w+(?:=[^\s()|]+)?|\w+:?|\S", pattern)[::-1]
        node = self._choice(pieces)
        if pieces:
            raise ValueError(f"unbalanced pattern for {name}: {pattern}")
        if action:
            node = self._node("action", name, [node])
            node.action = _Builder(action)
        self._rule(name).parts.append(node)

    def rule(self, name: str, pattern: str) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            self.phrase(name, pattern, action)
            return action

        return register

    def terminals(self) -> set[str]:
        return {node.text for node in self._nodes if node.op in ("word", "^", "%")}

    def undefined(self) -> set[str]:
        return {name for name, node in self._rules.items() if not node.parts}

    def _node(self, op: str, text: str = "", parts: Sequence[_Pattern] = ()) -> _Pattern:
        self._nodes.append(_Pattern(op, text, list(parts)))
        return self._nodes[-1]

    def _rule(self, name: str) -> _Pattern:
        if name not in self._rules:
            self._rules[name] = self._node("rule", name)
        return self._rules[name]

    def _choice(self, pieces: list[str]) -> _Pattern:
        options: list[list[_Pattern]] = [[]]
        while pieces and pieces[-1] != ")":
            if pieces[-1] == "|":
                pieces.pop()
                options.append([])
            else:
                options[-1].append(self._item(pieces))
        nodes = [items[0] if len(items) == 1 else self._node("sequence", parts=items) for items in options]
        return nodes[0] if len(nodes) == 1 else self._node("choice", parts=nodes)

    def _item(self, pieces: list[str]) -> _Pattern:
        node = self._atom(pieces)
        return self._node(pieces.pop(), parts=[node]) if pieces and pieces[-1] in ("?", "*", "+") else node

    def _atom(self, pieces: list[str]) -> _Pattern:
        piece = pieces.pop()
        if piece == "(":
            node = self._choice(pieces)
            pieces.pop()
            return node
        if piece == "~" or piece.endswith(":"):
            return self._node("~" if piece == "~" else "slot", piece[:-1], [self._atom(pieces)])
        if piece in ("^", "%"):
            return self._node(piece, pieces.pop().strip("'"))
        if piece[0] in "@!":
            return self._node(piece[0], piece[1:])
        return self._rule(piece) if piece.isascii() and piece.islower() else self._node("word", piece.strip("'"))

    def _parse(self, root: str, words: tuple[Meaning, ...], light: frozenset[str]) -> Parse:
        if len(words) > MAX_SENTENCE_TOKENS:
            return Parse()
        matcher = _Matcher(words, light)
        try:
            readings = matcher.match(self._rules[root], 0)
        except _TooHardError:
            return Parse(too_hard=True)
        whole = [(score, slots) for (end, slots), score in readings.items() if matcher.next_heavy[end] == len(words)]
        if not whole:
            return Parse(stuck_at=min(matcher.next_heavy[matcher.farthest], len(words) - 1))
        top = max(score // _POINT for score, _ in whole)
        best = [(score, slots) for score, slots in whole if score // _POINT == top]
        distinct: dict[object, tuple[Any, ...]] = {}
        for _, slots in best:
            values = tuple(flat(tuple(value for _, value in slots)))
            distinct.setdefault(self._gist(values), values)
        used = best[0][0] % _POINT
        return Parse(tuple(distinct.values()), tuple(at for at in range(len(words)) if not used >> at & 1))


class _Matcher:
    """One sentence being parsed."""

    def __init__(self, words: tuple[Meaning, ...], light: frozenset[str]) -> None:
        self.words = words
        self.steps = _STEPS_PER_TOKEN * (len(words) + 5)
        self.farthest = 0
        self.memo: dict[tuple[_Pattern, int], Readings] = {}
        # For each place: the nearest token of each kind with only light words before it.
        self.reach: list[dict[str, int]] = [{} for _ in range(len(words) + 1)]
        self.next_heavy = list(range(len(words) + 1))
        for at in reversed(range(len(words))):
            if words[at].kinds & light:
                self.reach[at] = dict(self.reach[at + 1])
                self.next_heavy[at] = self.next_heavy[at + 1]
            self.reach[at].update(dict.fromkeys(words[at].kinds, at))

    def match(self, node: _Pattern, at: int) -> Readings:
        if node.op == "word":
            found = self.reach[at].get(node.text)
            if found is None:
                return {}
            self.farthest = max(self.farthest, found + 1)
            return {(found + 1, ()): (2 if node.text in SHADES else 1) * _POINT + (1 << found)}
        if not node.prepared:
            node.prepare()
        if not node.optional and node.first.isdisjoint(self.reach[at]):
            return {}
        readings = self.memo.get((node, at))
        if readings is None:
            readings = self.memo[node, at] = self._expand(node, at)
        return readings

    def _expand(self, node: _Pattern, at: int) -> Readings:
        result: Readings = {}
        match node.op:
            case "rule" | "choice" | "?":
                if node.op == "?":
                    result[at, ()] = 0
                for part in node.parts:
                    for key, score in self.match(part, at).items():
                        _keep(result, key, score)
            case "sequence":
                result = {(at, ()): 0}
                for part in node.parts:
                    result = self._extend(result, part)
                    if not result:
                        break
            case "*" | "+":
                result = self._repeat(node, at)
            case "~":
                if at < len(self.words) and self.words[at].kinds & node.first:
                    result = self.match(node.parts[0], at)
            case "slot":
                for (end, slots), score in self.match(node.parts[0], at).items():
                    values = [value for _, value in slots] or [self.words[end - 1].value]
                    _keep(result, (end, tuple((node.text, value) for value in values)), score)
            case "action":
                for (end, slots), score in self.match(node.parts[0], at).items():
                    if node.action and (value := node.action(slots)) is not None:
                        _keep(result, (end, ((node.text, value),)), score)
            case "@":
                name, _, text = node.text.partition("=")
                result[at, ((name, text or True),)] = 0
            case "^":
                if at == len(self.words) or node.text not in self.words[at].kinds:
                    result[at, ()] = 0
            case "%":
                if node.text not in self.reach[at]:
                    result[at, ()] = 0
            case "!":
                result[at, ()] = -_PENALTY
        return result

    def _extend(self, readings: Readings, node: _Pattern) -> Readings:
        result: Readings = {}
        if not node.prepared:
            node.prepare()
        for (at, slots), score in readings.items():
            if node.is_mute and node.first.isdisjoint(self.reach[at]):
                _keep(result, (at, slots), score)
                continue
            more = self.match(node, at)
            self.steps -= (1 + len(more)) * (1 + len(slots) // _USUAL_SLOTS) ** 2
            for (end, added), gain in more.items():
                _keep(result, (end, slots + added), score + gain)
        if self.steps < 0:
            raise _TooHardError
        return result

    def _repeat(self, node: _Pattern, at: int) -> Readings:
        result: Readings = {(at, ()): 0} if node.op == "*" else {}
        fresh: Readings = {(at, ()): 0}
        while fresh:
            grown = self._extend(fresh, node.parts[0])
            fresh = {key: score for key, score in grown.items() if key not in result or score > result[key]}
            result |= fresh
        return result


def flat(value: Hashable) -> Iterator[Hashable]:
    if isinstance(value, tuple):
        yield from (leaf for item in value for leaf in flat(item))
    else:
        yield value


def _keep(readings: Readings, key: tuple[int, Slots], score: int) -> None:
    if readings.get(key, score) <= score:
        readings[key] = score
