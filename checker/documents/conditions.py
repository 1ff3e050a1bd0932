"""TeX's conditionals. A test that depends on typesetting gives None."""

import operator
import re
from collections.abc import Callable

from checker.documents.definitions import NO_VALUE, Lookup, flag
from checker.documents.stream import Stream, spell

Test = Callable[[Stream, Lookup], bool | None]

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def _value(text: str, lookup: Lookup) -> str:
    macro = lookup(text)
    return macro.body.strip() if macro else text


def _same_meaning(stream: Stream, lookup: Lookup) -> bool:
    def meaning() -> object:
        name = stream.text_argument()
        if name == "\\@":
            while stream.pending and stream.pending[-1].text.isalpha():
                stream.take()
        if name in (r"\empty", r"\relax"):
            return "" if name == r"\empty" else name
        macro = lookup(name)
        return macro.body if macro else None if name[1:].isalpha() or name == "\\@" else name

    return meaning() == meaning()


def _same_character(stream: Stream, lookup: Lookup) -> bool:
    def character() -> str:
        # `\if\relax\detokenize{#1}\relax` asks whether an argument is empty.
        if stream.accept(r"\detokenize"):
            stream.push(stream.argument() or [])
        return _value(stream.text_argument(), lookup)

    return character() == character()


def _compare(text: str) -> bool | None:
    found = re.fullmatch(r"(-?[0-9]{1,9}) *([<=>]) *(-?[0-9]{1,9})", text)
    return _COMPARISONS[found[2]](int(found[1]), int(found[3])) if found else None


def _numbers(stream: Stream, lookup: Lookup) -> bool | None:
    text = ""
    while stream.pending and len(text) < 20:
        following = _value(stream.pending[-1].text, lookup)
        if not re.fullmatch(r"[-0-9]+" if _compare(text) is not None else r"[-0-9<=> ]+", following):
            break
        text = (text + following).strip()
        stream.take()
    return _compare(text)


def _is_set(stream: Stream, lookup: Lookup) -> bool | None:
    macro = lookup(rf"\if{stream.text_argument()}")
    return macro == flag(True) if macro else None


def _is_empty(stream: Stream, lookup: Lookup) -> bool:
    return not stream.text_argument()


def _are_equal(stream: Stream, lookup: Lookup) -> bool:
    return _value(stream.text_argument(), lookup) == _value(stream.text_argument(), lookup)


def _is_defined(stream: Stream, lookup: Lookup) -> bool:
    return lookup(stream.text_argument()) is not None


def _ifthenelse(stream: Stream, lookup: Lookup) -> bool | None:
    tokens = stream.argument() or []
    test = Stream(tokens)
    negated = test.accept(r"\not") or test.accept(r"\NOT")
    name = test.text_argument()
    if name not in _IFTHEN_TESTS:
        return _compare(spell(tokens))
    holds = _IFTHEN_TESTS[name](test, lookup)
    return None if holds is None or test.peek() else holds != negated


_IFTHEN_TESTS: dict[str, Test] = {
    r"\equal": _are_equal,
    r"\isempty": _is_empty,
    r"\boolean": _is_set,
    r"\isundefined": lambda stream, lookup: not _is_defined(stream, lookup),
}

# Written `\if.. A \else B \fi`.
CONDITIONALS: dict[str, Test] = {
    r"\iftrue": lambda stream, lookup: True,
    r"\iffalse": lambda stream, lookup: False,
    r"\ifmmode": lambda stream, lookup: True,
    r"\ifdefined": _is_defined,
    r"\ifx": _same_meaning,
    r"\if": _same_character,
    r"\ifnum": _numbers,
    **dict.fromkeys(
        (r"\ifdim", r"\ifodd", r"\ifcase", r"\ifcat", r"\ifcsname", r"\ifhmode", r"\ifvmode", r"\ifinner"),
        lambda stream, lookup: None,
    ),
}

# Written `\if..{test}{A}{B}`.
CHOICES: dict[str, Test] = {
    r"\ifthenelse": _ifthenelse,
    r"\ifstrempty": _is_empty,
    r"\ifblank": _is_empty,
    r"\ifstrequal": _are_equal,
    r"\iftoggle": _is_set,
    r"\ifbool": _is_set,
    r"\ifdef": _is_defined,
    r"\IfNoValueTF": lambda stream, lookup: stream.text_argument() == NO_VALUE,
    r"\IfValueTF": lambda stream, lookup: stream.text_argument() != NO_VALUE,
    r"\IfBooleanTF": lambda stream, lookup: stream.text_argument() == "*",
}


def conditional_test(name: str, lookup: Lookup) -> Test | None:
    """The test of a command that `\\fi` closes, be it TeX's own or one made by `\\newif`."""
    macro = lookup(name)
    return CONDITIONALS.get(macro.body if macro else name)
