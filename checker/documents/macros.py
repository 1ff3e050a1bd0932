"""The macros in force at one place of a document, and their expansion."""

from bisect import bisect_right
from operator import itemgetter

from checker.documents import limits
from checker.documents.conditions import CHOICES, CONDITIONALS, conditional_test
from checker.documents.definitions import DEFINER, Macro, Parameter, plain_macro, without_definitions
from checker.documents.stream import Stream, spell
from checker.documents.tokens import TEX, Spelling, Token, tokenize


class ExpansionError(Exception):
    """A formula's macros passed a limit, or a call is incomplete. The message names the macro."""


_BUILT_IN = {
    r"\ensuremath": plain_macro("#1", 1),
    r"\mathchoice": plain_macro("#1", 4),
    r"\IfValueT": plain_macro(r"\IfValueTF{#1}{#2}{}", 2),
    r"\IfNoValueT": plain_macro(r"\IfNoValueTF{#1}{#2}{}", 2),
    r"\IfBooleanT": plain_macro(r"\IfBooleanTF{#1}{#2}{}", 2),
    r"\@ifstar": Macro(r"\IfBooleanTF{#3}{#1}{#2}", (Parameter(), Parameter(), Parameter("star"))),
    r"\require": plain_macro("", 1),
    **dict.fromkeys((r"\xspace", r"\relax", r"\protect", r"\delimsize", r"\expandafter"), Macro("")),
}
_CONTROL = frozenset({*CONDITIONALS, *CHOICES, r"\else", r"\fi"})
# Authors redefine these only to change their looks.
_STRUCTURAL = frozenset({r"\begin", r"\end", r"\left", r"\right", r"\sqrt", r"\label", r"\tag"})
_FRACTIONS = frozenset({r"\frac", r"\dfrac", r"\tfrac", r"\binom"})
# These take a macro whole as their argument, so its expansion needs braces.
_TAKE_ARGUMENT = _FRACTIONS | {r"\sqrt", r"\overline", r"\mathbf", r"\boldsymbol", r"\bm", r"\mathrm"}
_DELIMITERS = frozenset({"$", r"\[", r"\]", r"\(", r"\)"})

# None where a name has lost its meaning at the end of a group.
_History = dict[str, list[tuple[int, Macro | None]]]


class MacroTable:
    """Every definition of a document so far. It keeps their history, so that a snapshot is free."""

    def __init__(self, inherited: "Macros | None" = None) -> None:
        self._history: _History = {}
        self._watched = {*_CONTROL, *_BUILT_IN}
        self._version = 0
        # For each open group, what the names that it defined meant before.
        self._groups: list[dict[str, Macro | None]] = []
        self.current = Macros(self._history, self._watched)
        for name, macro in inherited.definitions() if inherited else ():
            self._set(name, macro)
        if inherited:
            self.current.digest = inherited.digest

    def lookup(self, name: str) -> Macro | None:
        return self.current.lookup(name)

    def define(self, name: str, macro: Macro, globally: bool = False) -> None:
        if len(name) < 2 or not name.startswith("\\") or name in _CONTROL or name in _STRUCTURAL:
            return
        if globally:
            for group in self._groups:
                group.pop(name, None)
        elif self._groups:
            self._groups[-1].setdefault(name, self.lookup(name))
        self._set(name, macro)

    def begin_group(self) -> None:
        self._groups.append({})

    def end_group(self) -> None:
        for name, earlier in self._groups.pop().items():
            self._set(name, earlier)

    def learn(self, text: str) -> str:
        """Take the definitions in `text`, and return what is left."""
        return without_definitions(text, self.lookup, self.define) if DEFINER.search(text) else text

    def _set(self, name: str, macro: Macro | None) -> None:
        self._version += 1
        self._history.setdefault(name, []).append((self._version, macro))
        self._watched.add(name.partition("{")[0] or name)
        digest = hash((self.current.digest, name, macro))
        self.current = Macros(self._history, self._watched, self._version, digest)


class Macros:
    def __init__(
        self,
        history: _History | None = None,
        watched: set[str] | None = None,
        version: int = 0,
        digest: int = 0,
    ) -> None:
        self._history = history if history is not None else {}
        # Every token that may need more than copying.
        self._watched = watched or {*_CONTROL, *_BUILT_IN}
        self._version = version
        # Within one process, the same for any two that the same definitions have led to.
        self.digest = digest

    def definitions(self) -> list[tuple[str, Macro]]:
        return [(name, macro) for name in self._history if (macro := self.lookup(name))]

    def lookup(self, name: str) -> Macro | None:
        versions = self._history.get(name)
        if versions and (index := bisect_right(versions, self._version, key=itemgetter(0))):
            return versions[index - 1][1]
        return None

    def expand(self, text: str, offset: int, spelling: Spelling = TEX) -> list[Token]:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise ExpansionError(f"the formula is longer than {limits.FORMULA_CHARACTERS:,} characters")
        if DEFINER.search(text):
            # The reader has already put these in force.
            text = without_definitions(text, self.lookup, lambda name, macro, globally: None)
        tokens = tokenize(text, offset, spelling)
        watched = self._watched
        if watched.isdisjoint(map(itemgetter(0), tokens)):
            return tokens
        stream, output = Stream(tokens), list[Token]()
        pending = stream.pending
        while pending:
            token = pending.pop()
            # A Greek letter typed as itself is not the macro that took over its name.
            if token.text not in watched or (token.end - token.start == 1 and not token.expanded):
                output.append(token)
                continue
            self._step(token, stream, output)
            if stream.work > limits.EXPANDED_TOKENS:
                call = tokenize(text[token.start - offset : token.end - offset], 0, spelling)[0].text
                raise ExpansionError(
                    f"{call} expands to more than {limits.EXPANDED_TOKENS:,} tokens; does it call itself?"
                )
        return _without_delimiters(output)

    def _step(self, token: Token, stream: Stream, output: list[Token]) -> None:
        name = token.text
        stream.reached = token.end
        if name in _CONTROL:
            self._branch(name, stream)
            return
        if name in (r"\begin", r"\end"):
            name = self._environment(name, stream)
        macro = self.lookup(name) or _BUILT_IN.get(name)
        if macro is None:
            output.append(token)
        elif macro.primitive and macro.body not in _CONTROL and macro.body not in _BUILT_IN:
            output.append(Token(macro.body, token.start, token.end, True))
        else:
            stream.push(_call(name, macro, token, stream, _awaits_argument(output)))

    def _environment(self, command: str, stream: Stream) -> str:
        """Take the name after `\\begin` or `\\end` if the document defines that environment."""
        name = command + spell(stream.pending[:-40:-1]).partition("}")[0] + "}"
        if self.lookup(name) is None:
            return command
        stream.argument()
        return name

    def _branch(self, name: str, stream: Stream) -> None:
        if name == r"\fi":
            return
        if name == r"\else":
            self._skip_branch(stream, (r"\fi",))
            return
        holds = (CHOICES.get(name) or CONDITIONALS[name])(stream, self.lookup)
        if holds is None:
            raise ExpansionError(f"the test of {name} cannot be decided without running TeX")
        if name in CHOICES:
            first, second = stream.argument(), stream.argument()
            stream.push((first if holds else second) or [])
        elif not holds:
            self._skip_branch(stream, (r"\else", r"\fi"))

    def _skip_branch(self, stream: Stream, ends: tuple[str, ...]) -> None:
        depth = 0
        while stream.pending:
            name = stream.take().text
            if depth == 0 and name in ends:
                return
            depth += (conditional_test(name, self.lookup) is not None) - (name == r"\fi")


def _call(name: str, macro: Macro, token: Token, stream: Stream, braced: bool) -> list[Token]:
    arguments = [_argument(name, parameter, stream) for parameter in macro.parameters]
    start, end, new = token.start, stream.reached, tuple.__new__
    tokens: list[Token] = []
    for part in ("{", *macro.template, "}") if braced and len(macro.template) > 1 else macro.template:
        if isinstance(part, str):
            tokens.append(new(Token, (part, start, end, True)))
        elif isinstance(argument := arguments[part], str):
            tokens += [Token(default.text, start, end, True) for default in tokenize(argument)]
        elif len(tokens) <= limits.EXPANDED_TOKENS:
            tokens += argument
    return tokens


def _argument(name: str, parameter: Parameter, stream: Stream) -> list[Token] | str:
    """The tokens that the call gives, or the text that the definition supplies."""
    match parameter.kind:
        case "star":
            return "*" if stream.accept("*") else ""
        case "optional":
            given = stream.until("]") if stream.accept("[") else parameter.text
        case "delimited":
            given = stream.until(parameter.text)
        case "required":
            given = stream.argument()
    if given is None:
        raise ExpansionError(f"an argument of {name} is missing or not closed")
    return given


def _awaits_argument(output: list[Token]) -> bool:
    """Whether `output` ends in a command such as `\\sqrt`, or in a fraction with only its numerator."""
    depth, items = 0, 0
    for token in output[:-100:-1]:
        text = token.text
        depth += (text == "}") - (text == "{")
        if depth < 0:
            break
        if depth == 0 and text != " ":
            if items:
                return text in _FRACTIONS
            if text in _TAKE_ARGUMENT:
                return True
            items = 1
    return False


def _without_delimiters(tokens: list[Token]) -> list[Token]:
    """A macro that stands for a whole formula brings delimiters, which a formula leaves out."""
    start, end = 0, len(tokens)
    while start < end and tokens[start].expanded and tokens[start].text in _DELIMITERS:
        start += 1
    while start < end and tokens[end - 1].expanded and tokens[end - 1].text in _DELIMITERS:
        end -= 1
    return tokens[start:end]
