"""The commands that define a macro, such as `\\newcommand`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, NamedTuple

from checker.documents.cursor import Cursor
from checker.documents.tokens import tokenize

# What an absent optional argument without a default holds.
NO_VALUE = r"\NoValue"


class Parameter(NamedTuple):
    kind: Literal["required", "optional", "star", "delimited"] = "required"
    # The default of an optional parameter, or the token that ends a delimited one.
    text: str = ""


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[Parameter, ...] = ()
    # The body is a built-in command, saved by `\let` before its name was redefined.
    primitive: bool = False

    @cached_property
    def template(self) -> tuple[str | int, ...]:
        """The tokens of the body, with each parameter as its index."""
        parts: list[str | int] = []
        for token in tokenize(self.body.strip()):
            if parts and parts[-1] == "#" and token.text in "123456789"[: len(self.parameters)]:
                parts[-1] = int(token.text) - 1
            elif parts and str(parts[-1]).startswith("\\@") and token.text.isalpha():
                # A body from a package may call `\@ifstar`, in which `@` is a letter.
                parts[-1] = f"{parts[-1]}{token.text}"
            else:
                parts.append(token.text)
        return tuple(parts)


# The start of an environment that prints nothing of its body.
HIDDEN = Macro(r"\comment")
_HIDES = re.compile(
    r"[\s%]*(?:\\expandafter\s*)?(?:\\comment|\\[vV]erbatim"
    r"|\\setbox\s*(?:\d+|\\z@)\s*=?\s*\\vbox\s*\\bgroup)[\s%]*"
)
_DISPLAYS = "equation|align|gather|multline|eqnarray|displaymath"
_BARE_ENVIRONMENT = re.compile(
    rf"\\(end)?({_DISPLAYS})(?![A-Za-z])|\\csname\s*(end)?((?:{_DISPLAYS})\*?)\s*\\endcsname"
)

Lookup = Callable[[str], Macro | None]
Definitions = Iterator[tuple[str, Macro]]


def plain_macro(body: str, count: int = 0, default: str | None = None) -> Macro:
    """A macro of `count` parameters, of which the first is optional if it has a default."""
    first = [] if default is None or not count else [Parameter("optional", default)]
    return Macro(body, (*first, *[Parameter()] * (count - len(first))))


def _name(cursor: Cursor) -> str:
    # Beamer's `<>` lets the command take an overlay.
    cursor.take(r"\*|<>")
    return (cursor.argument() or "").strip()


def _signature(cursor: Cursor) -> tuple[int, str | None]:
    count = (cursor.option() or "").strip()
    return (int(count), cursor.option()) if re.fullmatch("[0-9]", count) else (0, None)


def _command(cursor: Cursor, lookup: Lookup, *, replace: bool = True) -> Definitions:
    name, signature, body = _name(cursor), _signature(cursor), cursor.argument()
    if body is not None and (replace or lookup(name) is None):
        yield name, plain_macro(body, *signature)


def _specified(specification: str) -> tuple[Parameter, ...] | None:
    """None for a kind that is not known: its macro is then reported as unknown, instead of being misread."""
    signature, parameters = Cursor(specification), []
    while letter := signature.take(r"[+!]*\S"):
        match letter[-1]:
            case "m":
                parameters.append(Parameter())
            case "s":
                parameters.append(Parameter("star"))
            case "o":
                parameters.append(Parameter("optional", NO_VALUE))
            case "O":
                parameters.append(Parameter("optional", signature.group() or ""))
            case _:
                return None
    return tuple(parameters)


def _document_command(cursor: Cursor, lookup: Lookup) -> Definitions:
    name, parameters, body = _name(cursor), _specified(cursor.group() or ""), cursor.group()
    if body is not None and parameters is not None:
        yield name, Macro(body, parameters)


def _def(cursor: Cursor, lookup: Lookup) -> Definitions:
    name, signature, body = cursor.command(), cursor.take(r"[^{}\r\n]{0,80}") or "", cursor.group()
    opening, *ends = (part.strip() for part in re.split(r"#[1-9]", signature))
    if name is None or body is None or any(len(tokenize(mark)) > 1 for mark in (opening, *ends)):
        return
    parameters = [Parameter("delimited", end) if end else Parameter() for end in ends]
    if opening:
        # The bracket of `\def\f(#1){..}` is read as the end of an empty, unused first argument.
        parameters.insert(0, Parameter("delimited", opening))
        body = re.sub(r"#([1-8])", lambda found: f"#{int(found[1]) + 1}", body)
    yield name, Macro(body, tuple(parameters))


def _let(cursor: Cursor, lookup: Lookup) -> Definitions:
    name = _name(cursor)
    cursor.take("=")
    if meaning := cursor.argument():
        yield name, lookup(meaning) or Macro(meaning, primitive=True)


def _operator(cursor: Cursor, lookup: Lookup) -> Definitions:
    name, body = _name(cursor), cursor.argument()
    if body is not None:
        upright = re.fullmatch(r"\s*\\(?:mathrm|text|textrm)\s*\{([^{}]*)\}\s*", body)
        yield name, Macro(rf"\operatorname{{{upright[1] if upright else body}}}")


def _paired_delimiter(cursor: Cursor, lookup: Lookup, *, with_body: bool = False) -> Definitions:
    name, (count, _) = _name(cursor), _signature(cursor)
    left, right = cursor.argument(), cursor.argument()
    inner = cursor.group() if with_body else "#1"
    if left and right and inner is not None:
        # The star and the size come first, so the author's parameters move up by two.
        inner = re.sub(r"#([1-7])", lambda found: f"#{int(found[1]) + 2}", inner)
        parameters = (Parameter("star"), Parameter("optional"), *[Parameter()] * (count if with_body else 1))
        yield name, Macro(rf"\left{left} {inner}\right{right}", parameters)


def _environment(cursor: Cursor, lookup: Lookup) -> Definitions:
    name, signature, begin, end = _name(cursor), _signature(cursor), cursor.group(), cursor.group()
    if begin is not None and end is not None:
        yield from _ends(name, plain_macro(begin, *signature), end)


def _environ(cursor: Cursor, lookup: Lookup) -> Definitions:
    name, signature, code = _name(cursor), _signature(cursor), cursor.group()
    cursor.option()
    if code is not None:
        yield from _round_body(name, plain_macro(code, *signature), r"\BODY")


def _document_environment(cursor: Cursor, lookup: Lookup) -> Definitions:
    name, specification, begin, end = _name(cursor), cursor.group() or "", cursor.group(), cursor.group()
    takes_body = specification.rstrip().endswith("b")
    parameters = _specified(re.sub(r"[+!]*b\s*\Z", "", specification))
    if begin is None or end is None or parameters is None:
        return
    if takes_body:
        yield from _round_body(name, Macro(begin + end, parameters), f"#{len(parameters) + 1}")
    else:
        yield from _ends(name, Macro(begin, parameters), end)


def _round_body(name: str, whole: Macro, body: str) -> Definitions:
    """An environment that is defined in one piece, with a mark where its body goes."""
    before, shown, after = whole.body.partition(body)
    yield from _ends(name, Macro(before, whole.parameters) if shown else HIDDEN, after)


def _ends(name: str, begin: Macro, end: str) -> Definitions:
    hides = _HIDES.fullmatch(begin.body) and not re.search(r"\\(?:un[vh])?(?:box|copy)|\\usebox", end)
    yield rf"\begin{{{name}}}", HIDDEN if hides else Macro(_spelt_out(begin.body), begin.parameters)
    yield rf"\end{{{name}}}", Macro(_spelt_out(end))


def _spelt_out(code: str) -> str:
    """An environment may call another by the two commands behind it, as in `\\align` and `\\endalign`."""
    return _BARE_ENVIRONMENT.sub(lambda at: rf"\{at[1] or at[3] or 'begin'}{{{at[2] or at[4]}}}", code)


def _listing(cursor: Cursor, lookup: Lookup, *, arguments: int) -> Definitions:
    cursor.option()
    name = _name(cursor)
    _signature(cursor)
    for _ in range(arguments):
        cursor.group()
    yield rf"\begin{{{name}}}", HIDDEN


def flag(value: bool) -> Macro:
    return Macro(r"\iftrue" if value else r"\iffalse")


def _newif(cursor: Cursor, lookup: Lookup) -> Definitions:
    if name := cursor.command():
        yield name, flag(False)


def _boolean(cursor: Cursor, lookup: Lookup, *, value: bool | None) -> Definitions:
    name = _name(cursor)
    yield rf"\if{name}", flag(cursor.group() == "true" if value is None else value)


DEFINERS: dict[str, Callable[[Cursor, Lookup], Definitions]] = {
    r"\newcommand": _command,
    r"\renewcommand": _command,
    r"\DeclareRobustCommand": _command,
    r"\providecommand": partial(_command, replace=False),
    r"\NewDocumentCommand": _document_command,
    r"\RenewDocumentCommand": _document_command,
    r"\DeclareDocumentCommand": _document_command,
    r"\def": _def,
    r"\gdef": _def,
    r"\edef": _def,
    r"\xdef": _def,
    r"\let": _let,
    r"\NewCommandCopy": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": partial(_paired_delimiter, with_body=True),
    r"\newenvironment": _environment,
    r"\renewenvironment": _environment,
    r"\NewEnviron": _environ,
    r"\RenewEnviron": _environ,
    r"\NewDocumentEnvironment": _document_environment,
    r"\RenewDocumentEnvironment": _document_environment,
    r"\DeclareDocumentEnvironment": _document_environment,
    r"\lstnewenvironment": partial(_listing, arguments=2),
    r"\DefineVerbatimEnvironment": partial(_listing, arguments=2),
    r"\newtcblisting": partial(_listing, arguments=1),
    r"\newif": _newif,
    r"\newboolean": partial(_boolean, value=False),
    r"\setboolean": partial(_boolean, value=None),
    r"\newtoggle": partial(_boolean, value=False),
    r"\toggletrue": partial(_boolean, value=True),
    r"\togglefalse": partial(_boolean, value=False),
}
DEFINER = re.compile(rf"\\(?:{'|'.join(name[1:] for name in DEFINERS)})(?![A-Za-z])")
_GLOBAL = re.compile(r"\\global\s*(?:\\(?:long|protected|expandafter)\s*)*\Z")
_DEFINER_OR_COMMENT = re.compile(rf"(?:\\global\s*)?(?P<definer>{DEFINER.pattern})|\\.|%[^\r\n]*")


def is_global(command: str, text: str, end: int) -> bool:
    """Whether what the command that ends at `end` defines outlasts its group."""
    start = end - len(command)
    return command in (r"\gdef", r"\xdef") or _GLOBAL.search(text, max(start - 40, 0), start) is not None


def without_definitions(text: str, lookup: Lookup, define: Callable[[str, Macro, bool], None]) -> str:
    """Pass each definition in `text` to `define`, and blank it out so that offsets stay the same."""
    cursor, kept, copied = Cursor(text), [], 0
    while found := _DEFINER_OR_COMMENT.search(text, cursor.position):
        cursor.position = found.end()
        if found["definer"]:
            for name, macro in DEFINERS[found["definer"]](cursor, lookup):
                define(name, macro, is_global(found["definer"], text, found.end()))
            kept += [text[copied : found.start()], " " * (cursor.position - found.start())]
            copied = cursor.position
    return "".join([*kept, text[copied:]])
