"""Dirac's bras and kets, whose bars and angles pair with nothing, as two functions of their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from checker.documents.tokens import Token
from checker.syntax import commands

_BARS = frozenset({"|", "\\vert", "\\mid", "\\lvert", "\\rvert"})
_SIZES = frozenset({"\\left", "\\right", "\\middle", *commands.SIZES})
_BLANKS = frozenset({" ", *_SIZES, *commands.SPACES})
_OPENERS, _CLOSERS = frozenset("{(["), frozenset("})]")
_STOPS = frozenset({"\\langle", "\\rangle", "&", "\\\\", *commands.GAPS, *commands.CONNECTIVES})
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class _Half:
    command: str
    # Where its two delimiters are.
    first: int
    last: int


def with_kets_named(tokens: Sequence[Token]) -> Sequence[Token]:
    if not any(token.text in ("\\langle", "\\rangle") for token in tokens):
        return tokens
    halves = _halves(tokens)
    before: dict[int, list[str]] = {}
    after: dict[int, list[str]] = {}
    for half in halves:
        after.setdefault(half.first, []).extend([half.command, "("])
        before.setdefault(half.last, []).append(")")
    for bra, ket in pairwise(halves):
        middle = tokens[bra.last + 1 : ket.first]
        if (bra.command, ket.command) == (commands.BRA, commands.KET) and _is_operand(middle):
            # It is one number, for a script or for bars round it.
            after[bra.first].insert(0, "(")
            before[ket.last].append(")")
            if _shown(middle):
                before[bra.last].append("{(")
                after[ket.first].insert(0, ")}")
    return _rebuilt(tokens, before, after) if halves else tokens


def _rebuilt(
    tokens: Sequence[Token], before: dict[int, list[str]], after: dict[int, list[str]]
) -> list[Token]:
    out: list[Token] = []
    for at, token in enumerate(tokens):
        texts = [*before.get(at, ()), *after.get(at, ())]
        if not texts:
            out.append(token)
            continue
        while out and out[-1].text in _SIZES:
            token = token._replace(start=out.pop().start)
        pieces = [piece for text in texts for piece in ([text] if text[0] == "\\" else text)]
        out += [token._replace(text=piece, expanded=True) for piece in pieces]
    return out


def _halves(tokens: Sequence[Token]) -> list[_Half]:
    """In order. None, if an angle bracket holds bars that make no bra and ket, as `<|x|^2>` does."""
    halves: list[_Half] = []
    for at, token in enumerate(tokens):
        way = {"\\langle": 1, "\\rangle": -1}.get(token.text, 0)
        bar = _bar_beside(tokens, at, way) if way else None
        if bar is None:
            continue
        first, last = sorted((at, bar))
        label, rest = _shown(tokens[first + 1 : last]), _shown(tokens[last + 1 : last + 4])
        is_average = rest[:1] == ["_"] if way < 0 else rest[:1] == ["^"]
        if is_average or not _is_label(label):
            return []
        halves.append(_Half(commands.BRA if way == 1 else commands.KET, first, last))
    return halves


def _is_label(texts: list[str]) -> bool:
    is_formula = any(text in commands.WORD_COMMANDS or text in commands.FRACTIONS for text in texts)
    is_cut = len(texts) > 1 and not {texts[0], texts[-1]}.isdisjoint({"^", "_", *commands.OPERATORS})
    return bool(texts) and not is_formula and not is_cut


def _bar_beside(tokens: Sequence[Token], angle: int, way: int) -> int | None:
    depth = 0
    for at in range(angle + way, min(max(angle + way * _LONGEST_LABEL, -1), len(tokens)), way):
        text = tokens[at].text
        depth += way * ((text in _OPENERS) - (text in _CLOSERS))
        if depth < 0 or not depth and text in _STOPS:
            return None
        if not depth and text in _BARS:
            return at
    return None


def _shown(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens if token.text not in _BLANKS]


def _is_operand(tokens: Sequence[Token]) -> bool:
    texts, depth = _shown(tokens), 0
    for text in texts:
        depth += (text in _OPENERS) - (text in _CLOSERS)
        if (
            depth < 0
            or not depth
            and (text in _STOPS or text in commands.RELATIONS or text in (",", "\\text"))
        ):
            return False
    return not depth and not (texts and {texts[0], texts[-1]} & commands.OPERATORS.keys())
